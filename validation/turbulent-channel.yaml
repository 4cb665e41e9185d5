# A channel at Re_τ = 1000, with a half-height and a friction velocity of 1, and 32 cells between its
# walls. It starts from a mean profile with large eddies in it.
domain:
  size: [6, 2, 3]
  resolution: 96
  boundary: {all: periodic, bottom: wall, top: wall}
time: {fps: 2, end: 30}
fluid: {viscosity: 0.001, turbulence: vreman, force: [1, 0, 0]}
initial:
  velocity:
    - "23*(1 - abs(y - 1))^(1/7) + 3*sin(2*pi*z + 2*sin(pi*x))*sin(pi*y/2 + x*pi/3)"
    - "3*sin(pi*y)*sin(2*pi*x/3 + 1)*cos(4*pi*z/3 + y)"
    - "3*sin(pi*y/2)*sin(pi*x + 3*y)*sin(2*pi*z/3 + 2)"
output:
  every: 10000
  statistics: {fields: [velocity], from: 15}
