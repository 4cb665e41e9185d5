# Schrödinger's smoke: a stream past a sphere, which sheds vortex rings.
model: schroedinger
domain:
  size: [4, 2, 2]
  resolution: 128
time: {fps: 48, frames: 480}
fluid: {hbar: 0.03}
initial:
  velocity: [21*2*pi*0.03/4, 0, 0]   # 21 waves fit the box: 0.99 m/s
obstacles:
  - name: ball
    sphere: {center: [1, 1, 1], radius: 0.4}
particles:
  count: 500000
  rate: 130000
  lifetime: 3.6
  region:
    cylinder: {from: [0.3, 1, 1], to: [0.34, 1, 1], radius: 0.25}
view:
  layers: [obstacles, particles]
  camera: {yaw: 18, zoom: 1.45, target: [1.9, 1, 1]}
  obstacles: {color: [0.25, 0.27, 0.32]}
  particles: {near: [0.5, 1, 0.85], far: [0.45, 0.5, 1], brightness: 2.2}
  background: [0.03, 0.035, 0.06]
