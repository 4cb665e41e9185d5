# Schäfer and Turek's cylinder in a channel, with 40 cells across its diameter. A mean inflow of 1
# makes Re = 100, and one of 0.2 makes Re = 20.
domain:
  size: [2.2, 0.41]
  resolution: 880
  boundary:
    all: wall
    left: {type: inflow, velocity: ["6*y*(0.41 - y)/0.41^2", 0]}
    right: open
time: {fps: 200, frames: 1400}
fluid: {viscosity: 0.001}
obstacles:
  - {name: cylinder, sphere: {center: [0.2, 0.2], radius: 0.05}}
output: {fields: [vorticity], every: 10000}
