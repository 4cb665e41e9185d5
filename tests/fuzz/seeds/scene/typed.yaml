---
Domain: {size: [2, 1], resolution: 8, boundary: {top: Open, left: }}
fluid:
emitters:
  - &a {sphere: &s {centre: [.5, "0.5"], radius: 1e-1}, density: 1}
  - {<<: [*a, {start: 1}], sphere: {<<: *s, radius: 0.01}, offset: [3, t]}
  - {sdf: x + 1, rate: 1}
