# Sealed regions that span several blocks: a shell's inside, and both sides of a piston.
domain: {size: [1.2, 1], resolution: 40, boundary: wall}
time: {fps: 10, frames: 2, steps_per_frame: 2}
fluid: {viscosity: 0.01, force: [0.3, -1]}
solver: {advection: semi-lagrangian}
initial: {density: x, temperature: y}
obstacles:
  - {box: {min: [0.13, -1], max: [0.22, 2]}, offset: [t/5, 0]}
  - {sphere: {center: [0.68, 0.51], radius: 0.33}, hollow: 0.06}
