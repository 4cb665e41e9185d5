# A paddle stirs up a layer of heavy smoke.
domain:
  size: [1, 0.625, 1]
  resolution: 80
time: {fps: 30, frames: 180}
fluid:
  buoyancy: {density: -0.25}
initial:
  density: 1 - smoothstep(0.1, 0.13, y)
obstacles:
  - name: paddle
    box: {min: [0.2, 0.04, 0.49], max: [0.8, 0.3, 0.51]}
    rotate: {axis: [0, 1, 0], degrees: 100*sin(1.5*t)}   # to and fro
  - name: shaft
    cylinder: {from: [0.5, 0.3, 0.5], to: [0.5, 1, 0.5], radius: 0.02}
view:
  camera: {pitch: 28, zoom: 1.02, target: [0.5, 0.2, 0.5]}
  light: {direction: [-0.8, 0.45, -0.25]}
  smoke: {color: [0.6, 0.86, 0.88], extinction: 45, fade: 0.05}
