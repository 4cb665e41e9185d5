# Traces that go further than the halo and than a block, also several times round a periodic axis.
domain: {size: [1, 1], resolution: 30, boundary: {all: periodic, bottom: wall, top: open}}
time: {fps: 2, frames: 2, steps_per_frame: 1}
initial: {velocity: ["0.5 + 4*y^2 + 0.2*sin(2*pi*x)", "0.8*sin(2*pi*x)*y"], density: "sin(2*pi*x) + y"}
obstacles: [{sphere: {center: [0.03, 0.45], radius: 0.13}}]
particles: {count: 200}
