# A nozzle, a ring and a moving ball.
model: schroedinger
domain: {size: [1.2, 1, 0.8], resolution: 12}
time: {fps: 10, steps_per_frame: 2}
fluid: {hbar: 0.05}
initial: {rings: [{center: [0.6, 0.5, 0.4], normal: [1, 0, 0], radius: 0.25}]}
emitters: [{box: {min: [0.1, 0.3, 0.2], max: [0.3, 0.7, 0.6]}, velocity: [0.5 + t, 0, 0], start: 0.12}]
obstacles: [{sphere: {center: [0.9, 0.5, 0.4], radius: 0.17}, offset: [0, t/3, 0]}]
probes: [{at: [0.4, 0.4, 0.4]}]
particles: {count: 50, rate: 173, lifetime: 0.25}
