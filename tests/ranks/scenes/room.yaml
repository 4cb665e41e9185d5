# Named scalars, patches across the blocks' edges, turbulence, heated walls and statistics.
domain:
  size: [1, 0.9, 0.8]
  resolution: 18
  boundary:
    all: {type: wall, roughness: 0.01}
    left:
      type: wall
      patches:
        - {min: [0, 0.33, 0.2], max: [0, 0.71, 0.62], type: inflow, velocity: [1, 0, 0], co2: 450}
    right: {type: wall, patches: [{min: [1, 0.22, 0.1], max: [1, 0.57, 0.53], type: open}]}
    top: {type: wall, patches: [{min: [0.21, 0.9, 0.3], max: [0.63, 0.9, 0.5], heat_flux: 0.5}]}
time: {fps: 20, frames: 2}
fluid:
  viscosity: 1e-4
  turbulence: vreman
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.03}
  diffusivity: {temperature: 0.001}
scalars:
  co2: {ambient: 400, decay: 0.3}
emitters: [{sphere: {center: [0.3, 0.45, 0.4], radius: 0.1}, release: {co2: 2}}]
obstacles: [{sphere: {center: [0.56, 0.47, 0.41], radius: 0.15}, temperature: 320}]
probes: [{from: [0, 0, 0], to: [1, 0.9, 0.8], count: 7}]
output: {statistics: {fields: [velocity, co2], from: 0.02}}
