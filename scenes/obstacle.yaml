# A plume meets a ball, wraps round it, and closes again above.
domain:
  size: [1, 1.5, 1]
  resolution: 96
  boundary: {all: open, bottom: slip}
time: {fps: 30, frames: 150}
fluid:
  buoyancy: {temperature: 1.2}
  decay: {density: 0.5, temperature: 0.3}
  viscosity: 3e-5
solver: {advection: maccormack}                 # long steps, though it is viscous
emitters:
  - sphere: {center: [0.5, 0.12, 0.5], radius: 0.1}
    density: 1
    temperature: 1
obstacles:
  - name: ball
    sphere: {center: [0.51, 0.6, 0.5], radius: 0.16}
view:
  camera: {zoom: 1.15, pitch: 6}
  smoke: {color: [0.72, 0.86, 1], extinction: 45}
