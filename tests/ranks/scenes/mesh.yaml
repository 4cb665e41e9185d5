# A turning mesh among emitters that move, start and stop, a fan, and particles that it pushes.
domain: {size: [1, 0.9, 0.8], resolution: 17, boundary: {top: open, left: open, bottom: {type: wall, temperature: 1 + t}}}
time: {fps: 10, frames: 2}
fluid: {buoyancy: {temperature: 4}, diffusivity: {temperature: 0.002}, viscosity: 0.003}
solver: {advection: maccormack}
emitters:
  - {sphere: {center: [0.41, 0.22, 0.33], radius: 0.15}, rate: 3, offset: [t/2, 0, 0], stop: 0.15}
  - {box: {min: [0.42, 0.11, 0.31], max: [0.81, 0.33, 0.62]}, density: 1, velocity: [0, 1, 0], start: 0.05}
obstacles:
  - {mesh: {file: "builtin:glider", center: [0.5, 0.55, 0.41], fit: 0.7}, rotate: {axis: [0, 1, 0], degrees: 100*t}}
probes: [{at: [0.5, 0.45, 0.4]}]
particles: {count: 200, region: {box: {min: [0.2, 0.3, 0.2], max: [0.8, 0.8, 0.6]}}}
