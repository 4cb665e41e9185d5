# Emitters that start, stop and move; a turning mesh; particles that die and are reused.
domain: {size: [1, 0.9, 0.7], resolution: 11, boundary: {top: open, bottom: {type: wall, temperature: 1 + t}}}
time: {fps: 10}
fluid:
  buoyancy: {density: -0.3, temperature: 4}
  diffusivity: {temperature: 0.002}
  decay: {density: 0.2}
  viscosity: 0.003
  vorticity: 2
  force: [sin(9*t), 0, 0]
emitters:
  - {sphere: {center: [0.3, 0.2, 0.3], radius: 0.15}, rate: 3, offset: [t/2, 0, 0], stop: 0.35}
  - {box: {min: [0.6, 0.1, 0.2], max: [0.8, 0.3, 0.5]}, density: 1, velocity: [0, 2, 0], start: 0.15}
obstacles:
  - {mesh: {file: "builtin:glider", center: [0.5, 0.6, 0.35], fit: 0.6}, rotate: {axis: [0, 1, 0], degrees: 200*t}}
probes: [{at: [0.4, 0.4, 0.4]}]
particles: {count: 50, rate: 173, lifetime: 0.25}
