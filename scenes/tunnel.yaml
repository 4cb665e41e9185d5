# A glider in a wind tunnel. Trails of smoke wind round the vortices of its wing tips.
domain:
  size: [2, 0.75, 1.25]
  resolution: 128
  boundary:
    left: {type: inflow, velocity: [1, 0, 0]}
    right: open
time: {fps: 30, frames: 120}
initial: {velocity: [1, 0, 0]}
emitters:
  - sdf: "max(hypot(x - 0.08, hypot(y - 0.41, abs(sin(pi*(z - 0.625)/0.12))*0.04)) - 0.02, abs(z - 0.625) - 0.4)"   # a rake
    density: 1
obstacles:
  - name: glider                  # its lift and drag are in /diagnostics/forces/glider
    mesh: {file: builtin:glider, center: [0.55, 0.45, 0.625], fit: 0.75}
view:
  camera: {yaw: -35, pitch: 32, zoom: 1.15, target: [0.85, 0.33, 0.625]}
  light: {direction: [-0.2, 0.9, -0.35]}
  smoke: {extinction: 45, fade: 0.04}
