# Flux form, with an inflow that changes and a disc that crosses a periodic side.
domain:
  size: [1.5, 1]
  resolution: 21
  boundary: {left: {type: inflow, velocity: [1 + sin(7*t)/3, 0], density: y}, right: open, all: periodic}
time: {fps: 10}
fluid: {viscosity: 0.01, diffusivity: {density: 0.001}, buoyancy: {density: 1}}
solver: {advection: conservative}
obstacles: [{sphere: {center: [0.5, 0.6], radius: 0.15}, offset: [0, t]}]
particles: {count: 40, region: {box: {min: [0, 0], max: [1, 1]}}}
