# An inflow that varies, a heated moving wall, implicit viscosity and forces, cut along x.
domain:
  size: [4, 1]
  resolution: 75
  boundary:
    left: {type: inflow, velocity: ["(1 + t)*4*y*(1 - y)", 0], density: "y > 0.5 + t/5"}
    right: open
    bottom: {type: wall, temperature: "1 + sin(3*x + t)"}
    top: {type: wall, velocity: [0.3*x, 0]}
time: {fps: 10, frames: 2}
fluid: {viscosity: 0.05, diffusivity: {temperature: 0.1}, buoyancy: {temperature: 1}}
obstacles:
  - {sphere: {center: [1.02, 0.47], radius: 0.2}}
  - {sdf: "hypot(x - 2.01, 1.5*(y - 0.52)) - 0.31 - 0.03*sin(9*x)"}
probes: [{at: [1.33, 0.5]}, {at: [2, 0.5]}, {at: [2.35, 0.52]}]
