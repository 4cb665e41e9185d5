# Inviscid walls that move through the blocks' edges and a periodic side, and a fan that does too.
domain: {size: [1, 1], resolution: 36, boundary: {all: periodic}}
time: {fps: 10, frames: 3}
initial: {density: "1 + sin(2*pi*x)*cos(2*pi*y)", temperature: y < 0.5}
emitters: [{sphere: {center: [0.27, 0.93], radius: 0.08}, velocity: [0.2, 0.5], offset: [0, t/2]}]
obstacles:
  - {box: {min: [0.31, 0.49], max: [0.72, 0.505]}, rotate: {degrees: 10 + 150*t}}
  - {sphere: {center: [0.88, 0.91], radius: 0.11}, offset: [0.7*t, 0.4*t]}
probes: [{at: [0.01, 0.01]}]
particles: {count: 300}
