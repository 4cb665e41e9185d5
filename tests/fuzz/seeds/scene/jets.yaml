domain: {boundary: periodic}
time: {cfl: 1/2}
solver: {advection: conservative}
fluid: {viscosity: 1e-3, force: [0, "clamp(t, 0, 1)", 0]}
emitters:
  - &jet {sphere: {center: [0, 0, 0], radius: 1}, rate: "max(0, 1 - t)", offset: [t, 0, 0]}
  - *jet
  - {cylinder: {from: [0, 0, 0], to: [1, 1, 1], radius: 1}, rotate: {axis: [1, 0, 0], degrees: 9}}
