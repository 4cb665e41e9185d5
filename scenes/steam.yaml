# Steam curls up from a hot cup, in a faint draught.
domain:
  size: [0.2, 0.32, 0.2]
  resolution: 80
  boundary: {all: open, bottom: slip}
time: {fps: 30, end: 6}
fluid:
  ambient: {temperature: 293}
  buoyancy: {temperature: 0.033} # g/T
  decay: {density: 1.2}          # the droplets evaporate
obstacles:
  - name: cup
    sdf: >-
      min(max(hypot(x - 0.1, z - 0.1) - 0.036 - 0.1*y, y - 0.08,
              min(y - 0.064, 0.031 + 0.1*y - hypot(x - 0.1, z - 0.1))),
          max(hypot(hypot(x - 0.145, y - 0.043) - 0.02, z - 0.1) - 0.005, 0.139 - x))
emitters:
  - cylinder: {from: [0.1, 0.064, 0.1], to: [0.1, 0.072, 0.1], radius: 0.032}
    density: 1
    temperature: 303
    noise: {amount: 2, size: 0.02, speed: 1}
forces:
  - turbulence: {strength: 0.12, size: 0.05, speed: 1}
output: {detail: {factor: 2, strength: 0.5}}
view:
  layers: [smoke, obstacles, floor]
  camera: {zoom: 1.2, pitch: 12}
  obstacles: {color: [0.25, 0.42, 0.6]}
  smoke: {extinction: 60}
