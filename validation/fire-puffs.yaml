# The flame of fire-plume.yaml, on a steady burner. It has no subgrid model, which would damp the
# instability at ten cells across the burner.
domain:
  size: [0.9, 1.2, 0.9]
  resolution: 40
  boundary: {all: open, bottom: slip}
time: {fps: 20, end: 23, cfl: 1}
fluid:
  viscosity: 1.5e-5
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.03348}
combustion: {ignition: 0, rate: 5, heat: 1000, smoke: 0}
emitters:
  - box: {min: [0.3, 0, 0.3], max: [0.6, 0.03, 0.6]}
    release: {fuel: 0.02045}
    noise: {amount: 0.1, size: 0.1, speed: 10} # breaks the symmetry
probes:
  - {name: flame, at: [0.45, 0.3, 0.45]}
output: {every: 10000}
