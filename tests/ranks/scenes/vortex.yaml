# Fluxes of momentum in a box that is periodic along every axis, with a stream through its corners.
domain: {size: [1, 1, 1], resolution: 14, boundary: periodic}
time: {fps: 20, frames: 2}
fluid: {viscosity: 0.002, diffusivity: {density: 0.2}, force: [sin(9*t), 0, 0]}
initial:
  velocity: ["1 + sin(2*pi*x)*cos(2*pi*y)", "-1 - cos(2*pi*x)*sin(2*pi*y)", "0.7 + 0.3*sin(2*pi*x)"]
  density: sin(2*pi*z) > 0.5
emitters: [{sphere: {center: [0.02, 0.97, 0.01], radius: 0.17}, temperature: 1}]
probes: [{at: [0.99, 0.01, 0.5]}, {at: [0.5, 0.5, 0.5]}]
particles: {count: 200}
