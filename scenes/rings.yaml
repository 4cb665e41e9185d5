# Two puffs roll up into vortex rings, which meet head on and spread into a disc.
domain:
  size: [1, 1, 1]
  resolution: 96
  boundary: open
time: {fps: 60, frames: 120, cfl: 1}
emitters:
  - cylinder: {from: [0.1, 0.5, 0.5], to: [0.15, 0.5, 0.5], radius: 0.08}
    velocity: [1, 0, 0]
    density: 1
    stop: 0.25
  - cylinder: {from: [0.85, 0.5, 0.5], to: [0.9, 0.5, 0.5], radius: 0.08}
    velocity: [-1, 0, 0]
    density: 1
    temperature: 1                # only to colour it
    stop: 0.25
view:
  camera: {yaw: 38, zoom: 1.35}
  light: {direction: [-0.2, 0.9, 0.4]}
  smoke: {color: [0.3, 0.68, 1], tint: [1, 0.42, 0.2], hot: 0.45, extinction: 45, fade: 0.05}
