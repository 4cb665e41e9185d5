# ten Cate's experiment E4: a nylon sphere sinks in silicone oil, with 12 cells across its diameter.
domain: {size: [0.1, 0.16, 0.1], resolution: 128, boundary: wall}
time: {fps: 40, end: 1.3}
fluid: {viscosity: 0.058/960, gravity: [0, -9.81, 0]}
obstacles:
  - name: sphere
    sphere: {center: [0.05, 0.1275, 0.05], radius: 0.0075}
    free: {density: 1120/960}
output: {every: 10000}
