# Schrödinger's smoke: a jet rolls up into vortex rings, drawn by up to a million particles.
model: schroedinger
domain:
  size: [4, 2, 2]
  resolution: 128
time: {fps: 48, frames: 480}
fluid: {hbar: 0.1}                # each ring has a circulation of 2πħ
emitters:
  - cylinder: {from: [0.05, 0.966, 1.066], to: [0.55, 0.966, 1.066], radius: 0.5}
    velocity: [1, 0, 0]
particles:
  count: 1000000
  rate: 160000
  lifetime: 6
  region: {sdf: "hypot(x - 0.2, hypot(y - 0.966, z - 1.066) - 0.45) - 0.05"}   # the nozzle's lip
view:
  layers: [particles]
  camera: {yaw: 18, zoom: 1.15}
  particles: {brightness: 2.6}
  background: [0.03, 0.035, 0.06]
