# A plume in two dimensions, rolling up under a ceiling.
domain:
  size: [1, 1]
  resolution: 256
time: {fps: 60, frames: 300}
fluid:
  buoyancy: {temperature: 0.8}
  decay: {density: 0.25, temperature: 0.5}
emitters:
  - sphere: {center: [0.49, 0.1], radius: 0.05}
    density: 1
    temperature: 1
view:
  slice: {field: density, low: 0, high: 0.8, colors: ember}
