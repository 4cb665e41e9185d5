# A ventilated office, with a person who gives off heat and CO₂.
domain:
  size: [4, 2.5, 3]
  resolution: 40
  boundary:
    all: wall
    left:
      type: wall
      patches:
        - {name: supply, min: [0, 2.1, 1.2], max: [0, 2.35, 1.8], type: inflow,
           velocity: [0.8, 0, 0], temperature: 291}
    right:
      type: wall
      patches:
        - {name: exhaust, min: [4, 0.1, 1.1], max: [4, 0.55, 1.9], type: open}
time: {fps: 0.5, end: 900}
fluid:
  viscosity: 1.5e-5
  turbulence: vreman
  gravity: [0, -9.81, 0]
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.0335} # g / 293 K
  diffusivity: {temperature: 2.1e-5}
scalars:
  co2: {diffusivity: 1.6e-5, ambient: 420, unit: ppm}
emitters:
  - sphere: {center: [2.4, 1.3, 1.5], radius: 0.1}
    release: {co2: 5} # 5 mL/s
obstacles:
  - name: person
    cylinder: {from: [2.65, 0, 1.5], to: [2.65, 1.3, 1.5], radius: 0.18}
    heat_flux: 0.04 # 48 W/m², over air's ρ c_p of 1200 J/m³/K
probes:
  - {name: mast, from: [1.5, 0, 1.5], to: [1.5, 2.5, 1.5]}
  - {name: outlet, at: [3.9, 0.3, 1.5]}
output:
  fields: [velocity, temperature, co2]
  every: 15
  statistics: {from: 600}
view:
  layers: [slice, obstacles, box]
  camera: {yaw: 20, pitch: 15}
  slice: {field: co2, high: 520}
