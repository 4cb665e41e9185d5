# The flow between a hot cylinder that turns and a cold one that stands, with 16 cells in the gap.
domain: {size: [2.25, 2.25], origin: [-1.125, -1.125], resolution: 72}
time: {fps: 10, end: 3}
fluid: {viscosity: 0.1, diffusivity: {temperature: 0.1}}
obstacles:
  - name: inner
    sphere: {center: [0, 0], radius: 0.5}
    rotate: {degrees: t*180/pi}
    temperature: 1
  - {name: outer, sdf: "1 - sqrt(x^2 + y^2)", temperature: 0}
output: {fields: [temperature], every: 10000}
