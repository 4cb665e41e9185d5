# A cylinder at a fixed temperature, at Re 40 and Pr 0.7, with 20 cells across its diameter. The box
# holds the upper half, since the flow is symmetric.
domain:
  size: [36, 20]
  origin: [-16, 0]
  resolution: 720
  boundary:
    all: slip
    left: {type: inflow, velocity: [1, 0]}
    right: open
time: {fps: 1, end: 30}
fluid: {viscosity: 0.025, diffusivity: {temperature: 0.025/0.7}, ambient: {temperature: 293}}
initial: {velocity: [1, 0]}
obstacles:
  - {name: cylinder, sphere: {center: [0, 0], radius: 0.5}, temperature: 294}
output: {fields: [temperature], every: 10000}
