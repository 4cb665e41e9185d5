modle: schroedinger
domain:
  size: [1,5, 1]
boundary: {left: periodic, rigth: “open”}
time: {fps: 0,5, cfl: max(1, 2)}
emiters:
  - {box: {min: [0, 1], max: [1, 0]}, spere: {r: 1}, velocity: [9, 0], stop: 0}
probes: [&p {name: a, at: [2, 0]}, *p]
particles: {rate: 1, region: {mesh: a.obj}}
view: {slice: {axis: w, low: 1, high: 0}, layers: [floor]}
