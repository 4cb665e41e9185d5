# Four vortices that keep their shape, and fade as exp(−2 ν t). A stream carries them along.
domain: {size: [2*pi, 2*pi], resolution: 64, boundary: periodic}
time: {fps: 0.5, frames: 1} # one frame, so that the steps shrink with the cells
fluid: {viscosity: 0.05}
initial:
  velocity: ["1 + sin(x)*cos(y)", "0.5 - cos(x)*sin(y)"]
output: {fields: [velocity]}
