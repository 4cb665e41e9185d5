# A NACA 0012 airfoil that heaves and pitches at Re 1000, and so makes thrust.
domain:
  size: [6, 3]
  resolution: 384
  boundary:
    all: slip
    left: {type: inflow, velocity: [1, 0]}
    right: open
time: {fps: 30, end: 10}
fluid: {viscosity: 0.001}
initial: {velocity: [1, 0]}
obstacles:
  - name: wing
    polygon: # or {file: naca0012.dat, chord: 1, at: [1, 1.5]}
      at: [1, 1.5]
      points: [[1, 0], [0.82, 0.0234], [0.66, 0.0402], [0.52, 0.0515], [0.4, 0.058],
               [0.3, 0.06], [0.22, 0.0584], [0.15, 0.0535], [0.1, 0.0468], [0.06, 0.0384],
               [0.035, 0.0304], [0.016, 0.0213], [0.004, 0.011], [0, 0], [0.004, -0.011],
               [0.016, -0.0213], [0.035, -0.0304], [0.06, -0.0384], [0.1, -0.0468], [0.15, -0.0535],
               [0.22, -0.0584], [0.3, -0.06], [0.4, -0.058], [0.52, -0.0515], [0.66, -0.0402],
               [0.82, -0.0234]]
    offset: [0, "0.3*sin(pi*t)"]
    rotate: {degrees: "-22*cos(pi*t)", about: [1.25, 1.5]}
output: {fields: [vorticity], every: 3}
view:
  slice: {field: vorticity, low: -15, high: 15}
