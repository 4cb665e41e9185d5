# A piston in a closed box, whose fluid cannot balance.
domain: {size: [1, 0.5], resolution: 16, boundary: {all: wall, top: {type: wall, velocity: [cos(5*t), 0]}}}
time: {fps: 10, steps_per_frame: 3}
fluid: {viscosity: 0.01}
solver: {advection: semi-lagrangian}
initial: {density: x, temperature: y}
obstacles: [{box: {min: [0.3, -1], max: [0.5, 2]}, offset: [t/5, 0]}]
