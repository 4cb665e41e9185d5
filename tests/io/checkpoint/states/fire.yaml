# Fire that expands, forces, colour, noise, blowing, keyframes and detail.
domain: {size: [1, 1.2], resolution: 18, boundary: {top: open}}
time: {fps: 10}
fluid: {buoyancy: {temperature: 2}}
combustion: {expansion: 1}
forces:
  - turbulence: {strength: 2, size: 0.2, speed: 3}
  - {wind: {velocity: {keys: [[0, [0, 0]], [1, [2, 0]]]}}, box: {min: [0, 0.6], max: [1, 1]}}
emitters:
  - {sphere: {center: [0.4, 0.2], radius: 0.12}, fuel: 1, temperature: 1, soft: 0.1, noise: {amount: 0.5}}
  - {sphere: {center: [0.8, 0.2], radius: 0.1}, rate: 2, color: [1, 0.5, 0], normal_speed: 0.2}
obstacles: [{sphere: {center: [0.5, 0.7], radius: 0.1}, offset: [t/4, 0]}]
output: {detail: 2}
