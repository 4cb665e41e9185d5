# A ball of fuel bursts on the ground, and rises as a mushroom of soot.
domain:
  size: [8, 10, 8]
  resolution: 80
  boundary: {all: open, bottom: slip}
time: {fps: 30, end: 3}
fluid:
  buoyancy: {temperature: 16}
  decay: {temperature: 0.6, density: 0.1}
  vorticity: 2
combustion: {rate: 2, heat: 2.5, smoke: 1.5, expansion: 2}
emitters:
  - sphere: {center: [4, 0.6, 4], radius: 0.7}
    soft: 0.2
    fuel: 2
    temperature: 1
    noise: {amount: 1, size: 0.4, speed: 5}
    stop: 0.3
forces:
  - turbulence: {strength: {keys: [[0, 12], [0.4, 1]]}, size: 0.4, speed: 3}
output: {detail: 2}
view:
  layers: [smoke, floor]
  camera: {zoom: 1.35, pitch: 4, target: [4, 4, 4]}
  light: {direction: [-0.8, 0.6, -0.2], strength: 0.7, ambient: 0.7}
  smoke: {color: [0.3, 0.29, 0.28], extinction: 14, glow: 2.2}
  flame: {kelvin: 2650, exponent: 9, brightness: 10, light: 4}
  background: [0.05, 0.058, 0.085]
