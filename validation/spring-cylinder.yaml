# Shiels's cylinder on a spring at Re 100, with m* = 5 and k* = 9.88, and 16 cells across it. The
# flow starts askew, so that it sheds sooner.
domain:
  size: [32, 24]
  origin: [-12, -12]
  resolution: 512
  boundary:
    all: slip
    left: {type: inflow, velocity: [1, 0]}
    right: open
time: {fps: 10, end: 80}
fluid: {viscosity: 0.01}
initial: {velocity: [1, "exp(-(x - 1)^2 - y^2)"]}
obstacles:
  - name: cylinder
    sphere: {center: [0, 0], radius: 0.5}
    free: {density: 10/pi, axes: [y], spin: false, stiffness: 4.94}
output: {every: 10000}
