# A glider in a wind tunnel. A sheet of smoke rolls up into the vortices of its wing tips.
domain:
  size: [2, 0.75, 1.25]
  resolution: 128
  boundary:
    left: {type: inflow, velocity: [1, 0, 0]}
    right: open
time: {fps: 30, frames: 120}
initial: {velocity: [1, 0, 0]}
emitters:
  - cylinder: {from: [0.08, 0.42, 0.12], to: [0.08, 0.42, 1.13], radius: 0.022}
    density: 1
obstacles:
  - name: glider                  # its lift and drag are in /diagnostics/forces/glider
    mesh: {file: builtin:glider, center: [0.55, 0.45, 0.625], fit: 0.75}
