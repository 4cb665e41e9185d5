# Wind round a block of flats, which carries off the exhaust of a vent at its foot.
domain:
  size: [160, 60, 80]
  resolution: 96
  boundary:
    all: slip
    left: {type: inflow, velocity: ["1.09*log(1 + y/0.1)", 0, 0]} # 5 m/s at 10 m
    right: open
    bottom: {type: wall, roughness: 3} # 30 times the roughness length of 0.1 m
time: {fps: 2, end: 120}
fluid: {viscosity: 1.5e-5, turbulence: vreman}
initial: {velocity: ["1.09*log(1 + y/0.1)", 0, 0]}
scalars:
  exhaust: {unit: mg/m^3}
emitters:
  - sphere: {center: [62, 2, 40], radius: 1.5}
    release: {exhaust: 100} # mg/s
obstacles:
  - name: block
    box: {min: [40, 0, 29], max: [56, 28, 51]}
    rotate: {degrees: 15, axis: [0, 1, 0]}
    roughness: 0.05
probes:
  - {name: pavement, from: [0, 1.75, 22], to: [160, 1.75, 22]}
  - {name: wake, from: [80, 0, 40], to: [80, 60, 40]}
output:
  fields: [velocity, exhaust]
  every: 10
  statistics: {fields: [velocity, pressure, exhaust], from: 40}
view:
  camera: {yaw: -20, pitch: 20}
  smoke: {extinction: 1}
