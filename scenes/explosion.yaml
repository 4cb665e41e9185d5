# A ball of fuel bursts on the ground, and rises as a mushroom of soot.
domain:
  size: [8, 10, 8]
  resolution: 80
  boundary: {all: open, bottom: slip}
time: {fps: 30, end: 3}
fluid:
  buoyancy: {temperature: 8}
  decay: {temperature: 0.8, density: 0.1}
combustion: {rate: 2, heat: 2, smoke: 1, expansion: 2}
emitters:
  - sphere: {center: [4, 0.7, 4], radius: 0.6}
    soft: 0.2
    fuel: 2
    temperature: 1
    noise: {amount: 1, size: 0.4, speed: 5}
    stop: 0.2
forces:
  - turbulence: {strength: {keys: [[0, 20], [0.5, 1]]}, size: 0.5, speed: 3}
output: {detail: 2}
view:
  layers: [smoke, floor]
  camera: {zoom: 1.2, pitch: 6}
  smoke: {color: [0.3, 0.29, 0.28], extinction: 12, fade: 1}
  flame: {fuel: 0.2, brightness: 3}
