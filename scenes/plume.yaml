# Hot smoke rises from the floor, curls, and leaves through the top.
domain:
  size: [1, 1.5, 1]
  resolution: 96
  boundary: {all: open, bottom: slip}
time: {fps: 30, frames: 180}
fluid:
  buoyancy: {density: -0.1, temperature: 1.2}  # smoke is heavy, heat is light
  decay: {density: 0.55, temperature: 1}
  viscosity: 5e-5                               # calms the air around it
solver: {advection: maccormack}                 # long steps, though it is viscous
emitters:
  - sphere: {center: [0.5, 0.06, 0.5], radius: 0.15}
    density: 1
    temperature: 1.05 + 0.35*sin(5*t)            # it comes in puffs
  - sphere: {center: [0.5, 0.12, 0.5], radius: 0.07}   # a hot spot that wanders
    offset: ["0.09*cos(5*t)", 0, "0.09*sin(3.3*t)"]
    temperature: 1.7
view:
  camera: {zoom: 1.15, pitch: 8}
  light: {direction: [-0.9, 0.55, -0.05], strength: 0.8}
  smoke: {color: [0.8, 0.82, 0.86], extinction: 130, glow: 1.8, hot: 1.2}
