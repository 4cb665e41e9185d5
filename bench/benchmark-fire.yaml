# The benchmark's plume as a fire. manta_plume.py --fire runs the like of it in Mantaflow.
domain:
  size: [1, 1, 1]
  resolution: 128
  boundary: {all: slip}
time: {fps: 60, frames: 120, steps_per_frame: 1}
fluid:
  buoyancy: {temperature: 2}
solver: {advection: maccormack, tolerance: 1e-3}
combustion: {rate: 4, heat: 0.25, smoke: 0.5}
emitters:
  - sphere: {center: [0.5, 0.15, 0.5], radius: 0.1}
    fuel: 1
    temperature: 1
