# Free bodies: one lands on the floor, a light one rises through a periodic side. An sdf of t.
domain: {size: [1, 1], resolution: 36, boundary: {left: periodic, right: periodic, top: open}}
time: {fps: 20, frames: 3}
fluid: {viscosity: 0.002, gravity: [-3, -9]}
initial: {density: x}
obstacles:
  - {polygon: {points: [[0, 0], [0.3, 0.03], [0.1, 0.2]], at: [0.37, 0.013]}, free: {density: 3}}
  - {sphere: {center: [0.93, 0.47], radius: 0.11}, free: {density: 0.3, stiffness: 0.1}}
  - sdf: hypot(x - 0.48, y - 0.7) - 0.08 - t/5
