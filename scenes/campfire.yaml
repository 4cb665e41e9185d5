# Gas from a pile of logs burns, flickers, and leaves a little smoke.
domain:
  size: [1, 1.5, 1]
  resolution: 72
  boundary: {all: open, bottom: slip}
time: {fps: 30, end: 8}
fluid:
  buoyancy: {temperature: 2.5}
  decay: {temperature: 2, density: 0.8}
combustion: {rate: 4.5, heat: 2.5, smoke: 0.25}
emitters:
  - sphere: {center: [0.5, 0.04, 0.5], radius: 0.18}
    soft: 0.05
    fuel: 1
    temperature: 1
    noise: {amount: 1, size: 0.08, speed: 3}
obstacles:
  - cylinder: {from: [0.22, 0.04, 0.36], to: [0.78, 0.04, 0.64], radius: 0.04}
  - cylinder: {from: [0.27, 0.04, 0.72], to: [0.66, 0.13, 0.34], radius: 0.035}
  - cylinder: {from: [0.6, 0.04, 0.8], to: [0.44, 0.17, 0.36], radius: 0.03}
forces:
  - turbulence: {strength: 2, size: 0.1, speed: 3}
    sphere: {center: [0.5, 0.35, 0.5], radius: 0.35}
    soft: 0.2
view:
  layers: [smoke, obstacles, floor]
  camera: {zoom: 1.5, pitch: 10, target: [0.5, 0.48, 0.5]}
  light: {strength: 0.09, ambient: 0.25}
  obstacles: {color: [0.42, 0.28, 0.18]}
  smoke: {color: [0.6, 0.6, 0.62], extinction: 16}
  flame: {kelvin: 1100, exponent: 5, brightness: 0.4, light: 3}
  background: [0.035, 0.04, 0.06]
