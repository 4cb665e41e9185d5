# A cylinder of diameter 1 swings to and fro in still fluid, at Re = 100 and KC = 5. Its greatest
# speed is 1, and its period 5. The flow is symmetric, so this is the upper half.
domain:
  size: [20, 10]
  origin: [-10, 0]
  resolution: 640
time: {fps: 20, frames: 600}
fluid: {viscosity: 1/100}
obstacles:
  - name: cylinder
    sphere: {center: [0, 0], radius: 0.5}
    offset: [-5/(2*pi)*sin(2*pi*t/5), 0]
output: {fields: [], every: 1000}
