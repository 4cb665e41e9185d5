# Buoyancy, confinement and decay under an open top, on odd counts whose blocks do not nest.
domain: {size: [1, 1.1, 0.9], resolution: 41, boundary: {top: open}}
time: {fps: 5, frames: 2}
fluid: {buoyancy: {density: -0.3, temperature: 3}, decay: {density: 0.2}, vorticity: 2}
initial: {velocity: ["0.2*sin(5*y + z)", "0.2*cos(4*x + 3*z)", "0.2*sin(3*x + 4*y)"]}
emitters: [{sphere: {center: [0.47, 0.4, 0.43], radius: 0.16}, density: 1, temperature: 1}]
probes: [{at: [0.5, 0.55, 0.45]}, {at: [0, 0, 0]}, {at: [1, 1.1, 0.9]}]
particles: {count: 300, rate: 1000, lifetime: 0.35}
