# Blocks of one cell, and ranks that are left with none.
domain: {size: [1, 0.2], resolution: 5, boundary: {left: periodic, right: periodic, top: open}}
time: {fps: 10, frames: 2}
fluid: {viscosity: 0.01, buoyancy: {density: 1}}
initial: {velocity: [1, 0], density: x}
probes: [{at: [0.5, 0.1]}]
particles: {count: 3}
