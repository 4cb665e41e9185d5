# From rest, a force drives fluid along a channel, toward Poiseuille's parabola.
domain:
  size: [0.25, 1]
  resolution: 64
  boundary: {all: periodic, bottom: wall, top: wall}
time: {fps: 1, frames: 2}
fluid: {viscosity: 0.1, force: [0.8, 0]}
output: {fields: [velocity]}
