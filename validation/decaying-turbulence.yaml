# Comte-Bellot and Corrsin's grid turbulence, in a box that goes with the wind. The case gives it a
# velocity with their first spectrum. Their second station is at frame 33, and their third at 76.
domain: {size: [0.56549, 0.56549, 0.56549], resolution: 32, boundary: periodic}
time: {fps: 116, frames: 76}
fluid: {viscosity: 1.5e-5, turbulence: vreman}
output: {fields: [density, temperature, velocity]}
