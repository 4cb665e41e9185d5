# Hot smoke rises from the floor, curls, and leaves through the top.
domain:
  size: [1, 1.5, 1]
  resolution: 72
  boundary: {all: open, bottom: slip}
time: {fps: 30, frames: 120}
fluid:
  buoyancy: {density: -0.1, temperature: 1.6}  # smoke is heavy, heat is light
  decay: {density: 0.5, temperature: 0.6}
  vorticity: 0.3                               # keeps the small curls alive
emitters:
  - sphere: {center: [0.5, 0.13, 0.5], radius: 0.09}
    density: 1
    temperature: 1
  - sphere: {center: [0.56, 0.1, 0.47], radius: 0.04}  # a hot spot, which breaks the symmetry
    temperature: 1.6
