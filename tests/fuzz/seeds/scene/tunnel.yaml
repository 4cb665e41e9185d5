domain:
  size: [2*pi, 1]
  resolution: 2^5
  boundary:
    all: wall
    top: {type: wall, velocity: [sin(t), 0], temperature: 0}
    left: {type: inflow, velocity: ["6*y*(1-y)", 0], density: "mod(y, 0.2) < 0.1 ? 1 : 0"}
initial: {density: "noise(x, y, 0, 3)", file: earlier.h5, frame: 2}
obstacles:
  - {name: "é 12", sdf: "hypot(x, y) - 0.1", hollow: 0.01, rotate: {degrees: 90*t}}
  - mesh: {file: a.obj, center: [1, 0.5], fit: 0.2}
probes: [{at: [1, 0.5]}]
