# Steady flow past a sphere of diameter 1 at Re = 100. The flow is symmetric, so this is a quarter
# of it: the sphere's centre lies on the edge where two slip sides meet.
domain:
  size: [18, 8, 8]
  origin: [-8, 0, 0]
  resolution: 288
  boundary:
    left: {type: inflow, velocity: [1, 0, 0]}
    right: open
time: {fps: 2, frames: 40}
fluid: {viscosity: 1/100}
initial: {velocity: [1, 0, 0]}
obstacles:
  - {name: sphere, sphere: {center: [0, 0, 0], radius: 0.5}}
output: {fields: [], every: 1000}
