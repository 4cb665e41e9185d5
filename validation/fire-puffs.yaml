# A pool fire 1 m across, of 730 kW. Its gas expands as an ideal one, by heat / ambient. Without that
# the flame is too narrow at its base, and has no one frequency.
domain:
  size: [3, 3, 3]
  resolution: 48
  boundary: {all: open, bottom: slip}
time: {fps: 20, end: 24}
fluid:
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.03348} # g/T
combustion: {ignition: 0, rate: 5, heat: 1000, smoke: 0, expansion: 3.4}
emitters:
  - cylinder: {from: [1.5, 0, 1.5], to: [1.5, 0.06, 1.5], radius: 0.5}
    release: {fuel: 0.6}
    noise: {amount: 0.1, size: 0.3, speed: 10} # breaks the symmetry
probes:
  - {name: flame, at: [1.5, 0.5, 1.5]}
output: {every: 10000}
