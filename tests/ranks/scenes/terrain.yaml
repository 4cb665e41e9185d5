# Formulas and a mesh that stand still or move, each baked by the ranks that it reaches.
domain: {size: [1.5, 1], resolution: 63, boundary: {left: {type: inflow, velocity: [1, 0]}, right: open, top: open}}
time: {fps: 20, frames: 2}
initial: {velocity: [1, 0]}
emitters: [{sdf: "hypot(x - 0.73, y - 0.52) - 0.12", density: 1}]
obstacles:
  - {sdf: "y - 0.2 - 0.07*sin(9*x)"}
  - {sdf: "hypot(x - 0.4, 2*(y - 0.55)) - 0.15", offset: [t, 0], rotate: {degrees: 100*t}}
  - {mesh: {file: "builtin:glider", center: [1.1, 0.55], fit: 0.5}}
probes: [{at: [0.75, 0.27]}]
