# Fire that expands, forces, noise, blowing, and detail on blocks that the two grids cut differently.
domain: {size: [1, 1, 0.8], resolution: 15, boundary: {top: open, left: periodic, right: periodic}}
time: {fps: 10, frames: 3}
fluid: {buoyancy: {temperature: 2}}
combustion: {expansion: 1}
forces:
  - turbulence: {strength: 2, size: 0.2}
  - {drag: {quadratic: 1}, acceleration: [sin(9*y + t), 0, x*z], sphere: {center: [0.9, 0.5, 0.4], radius: 0.3}}
emitters:
  - {sphere: {center: [0.47, 0.4, 0.38], radius: 0.2}, fuel: 1, temperature: 1, soft: 0.1, noise: {amount: 0.5}}
  - {sphere: {center: [0.02, 0.5, 0.4], radius: 0.12}, rate: 2, normal_speed: 0.2}
output: {detail: 2}
