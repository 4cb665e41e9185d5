# Named scalars, patches, turbulence, heated walls, statistics, and a free body that lands.
domain:
  size: [1, 0.9]
  resolution: 20
  boundary:
    all: {type: wall, roughness: 0.01}
    left:
      type: wall
      patches:
        - {name: in, min: [0, 0.53], max: [0, 0.71], type: inflow, velocity: [1 + t, 0], co2: 450}
    right: {type: wall, patches: [{name: out, min: [1, 0.22], max: [1, 0.57], type: open}]}
    top: {type: wall, patches: [{min: [0.21, 0.9], max: [0.43, 0.9], heat_flux: 0.5}]}
time: {fps: 10}
fluid:
  viscosity: 1e-4
  turbulence: vreman
  gravity: [1, -9]
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.03}
  diffusivity: {temperature: 0.001}
scalars:
  co2: {ambient: 400, decay: 0.3, unit: ppm}
emitters: [{sphere: {center: [0.3, 0.7], radius: 0.07}, release: {co2: 2}}]
obstacles:
  - {name: stove, sdf: "hypot(x - 0.75, y - 0.65) - 0.08 - t/20", temperature: 320}
  - name: wedge
    polygon: {points: [[0, 0], [0.3, 0.02], [0.1, 0.2]], at: [0.3, 0.06]}
    free: {density: 3, spin: true}
probes: [{from: [0, 0], to: [1, 0.9], count: 5}]
output: {statistics: {fields: [velocity, co2], from: 0.15}}
