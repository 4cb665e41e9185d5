# A rocket lifts off, leans over, and leaves a trail that the wind takes.
domain:
  size: [6, 8, 3]
  resolution: 128
  boundary: {all: open, bottom: slip}
time: {fps: 30, end: 3}
fluid:
  buoyancy: {temperature: 0.5}
  decay: {temperature: 2, density: 0.2}
combustion: {rate: 12, heat: 2, smoke: 1, expansion: 0.5}
obstacles:
  - sdf: hypot(x - 2, z - 1.5, max(0, y - 1.6)/3, min(0, y - 1)) - 0.16
    rotate: &lean {degrees: {keys: [[0.5, 0], [3, -35]]}, about: [2, 0.7, 1.5]}
    offset: &flight ["0.08*t^3", "0.6*t^2", 0]
emitters:
  - sphere: {center: [2, 0.7, 1.5], radius: 0.13}
    rotate: *lean
    offset: *flight
    fuel: 2
    temperature: 1
    velocity: {keys: [[0.5, [0, -7, 0]], [3, [-4, -5.7, 0]]]}
    inherit: 1
    noise: {amount: 0.5, size: 0.15, speed: 10}
forces:
  - turbulence: {strength: 2, size: 0.4, speed: 2}
  - wind: {velocity: [-0.5, 0, 0], rate: 0.5}
view:
  layers: [smoke, obstacles, floor]
  camera: {yaw: 10, pitch: 6, zoom: 1.15}
  obstacles: {color: [0.8, 0.25, 0.2]}
  smoke: {extinction: 16}
