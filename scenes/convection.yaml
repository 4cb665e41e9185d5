# Rayleigh–Bénard convection between a hot floor and a cold ceiling, at Ra = 10⁸.
domain:
  size: [2, 1]
  resolution: 384
  boundary:
    all: periodic
    bottom: {type: wall, temperature: 0.5}
    top: {type: wall, temperature: -0.5}
time: {fps: 30, frames: 360, cfl: 1}
fluid:
  buoyancy: {temperature: 4}
  viscosity: 2e-4
  diffusivity: {temperature: 2e-4}
solver: {advection: conservative}
initial:
  temperature: (0.5 + 0.1*noise(16*x, 16*y, 0))*(exp(-40*y) - exp(40*(y - 1)))
  density: 1 - smoothstep(0.04, 0.08, y)      # dye on the floor
output: {fields: [density, temperature]}
view:
  slice: {field: temperature, low: -0.3, high: 0.3}
