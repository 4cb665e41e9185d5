# McCaffrey's 33 kW gas fire, on a burner 0.3 m square. A quarter of its heat is radiated, so the air
# gets 24.75 kW, which over ρ c_p = 1210 J/(m³ K) is 20.45 K m³/s.
domain:
  size: [1.5, 3, 1.5]
  resolution: 96
  boundary: {all: open, bottom: slip}
time: {fps: 20, end: 14}
fluid:
  viscosity: 1.5e-5
  turbulence: vreman
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.03348} # g/T
combustion: {ignition: 0, rate: 5, heat: 1000, smoke: 0}
emitters:
  - box: {min: [0.6, 0, 0.6], max: [0.9, 0.03, 0.9]}
    release: {fuel: 0.02045}
    noise: {amount: 1, size: 0.15, speed: 5} # stands in for the eddies of the flame
output:
  every: 10000
  statistics: {fields: [velocity, temperature], from: 5}
