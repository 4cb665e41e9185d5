# Air between a hot and a cold wall. With this buoyancy Ra = 1/(viscosity · diffusivity), and
# Pr = 0.71. The Nusselt number is the heat flux over the diffusivity.
domain:
  size: [1, 1]
  resolution: 128
  boundary:
    all: wall
    left: {type: wall, temperature: 0.5}
    right: {type: wall, temperature: -0.5}
time: {fps: 1, frames: 120}
fluid:
  viscosity: sqrt(0.71/1e6)
  diffusivity: {temperature: 1/sqrt(0.71*1e6)}
  buoyancy: {temperature: 1}
output: {fields: [temperature, velocity], every: 1000}
