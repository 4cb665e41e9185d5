# The lid-driven cavity. Re = 1/viscosity.
domain:
  size: [1, 1]
  resolution: 128
  boundary:
    all: wall
    top: {type: wall, velocity: [1, 0]}
time: {fps: 1, frames: 80}
fluid: {viscosity: 1/1000}
output: {fields: [velocity], every: 1000}
