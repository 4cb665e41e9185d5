# A small thin wall that moves through buoyant smoke, the blocks' edges and a periodic side.
domain: {size: [1.5, 1], resolution: 96, boundary: {left: periodic, right: periodic, top: open}}
time: {fps: 10, frames: 3}
fluid: {buoyancy: {density: 2}}
initial: {density: "1 + sin(4*pi*x/3)*cos(2*pi*y)"}
obstacles:
  - {box: {min: [1.13, 0.49], max: [1.27, 0.495]}, rotate: {degrees: 10 + 90*t}, offset: [0.9*t, 0]}
