# Kármán's vortex street behind a cylinder, at Re = 150.
domain:
  size: [3, 1]
  resolution: 384
  boundary:
    left: {type: inflow, velocity: [1, 0]}
    right: open
time: {fps: 30, frames: 300}
fluid: {viscosity: 0.15/150}
solver: {advection: conservative}
initial:
  velocity: [1, "0.3*exp(-20*(x - 0.7)^2)"]   # a gust, which starts the shedding early
emitters:
  - sphere: {center: [0.4, 0.5], radius: 0.085}   # a skin of smoke on the cylinder
    density: 1
obstacles:
  - name: cylinder
    sphere: {center: [0.4, 0.5], radius: 0.075}
probes:
  - {name: wake, at: [1, 0.5]}
output: {fields: [density, vorticity]}
view:
  slice: {field: vorticity, low: -15, high: 15}
  obstacles: {color: [0.75, 0.77, 0.8]}
