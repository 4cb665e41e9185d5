# The Taylor–Green vortex at Re = 1600, which breaks down into turbulence.
domain: {size: [2*pi, 2*pi, 2*pi], resolution: 128, boundary: periodic}
time: {fps: 10, frames: 100}
fluid: {viscosity: 1/1600}
initial:
  velocity: ["sin(x)*cos(y)*cos(z)", "-cos(x)*sin(y)*cos(z)", 0]
output: {fields: [], every: 1000}
