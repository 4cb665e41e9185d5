# Schrödinger's smoke: two vortex rings pass through each other, again and again.
model: schroedinger
domain:
  size: [10, 5, 5]
  resolution: 128
time: {fps: 24, frames: 1200}
fluid: {hbar: 0.1}
initial:
  velocity: [-3*2*pi*0.1/10, 0, 0]   # a headwind of three waves, which keeps them in view
  rings:
    - {center: [5, 2.5, 2.5], normal: [1, 0, 0], radius: 1.5}
    - {center: [5, 2.5, 2.5], normal: [1, 0, 0], radius: 0.9}
particles:
  count: 200000
  region:                            # the two cores
    sdf: "hypot(x - 5, abs(hypot(y - 2.5, z - 2.5) - 1.2) - 0.3) - 0.15"
view:
  layers: [particles]
  camera: {yaw: 40, zoom: 2.1}
  particles: {near: [1, 0.55, 0.3], far: [0.55, 0.4, 1], brightness: 2}
  background: [0.03, 0.035, 0.06]
