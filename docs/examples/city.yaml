# A generated town of four blocks, with a release in its main street. It is small enough to need no GPU.
domain:
  cell: 3 m
  nest: # cells of 3 and 6 m, in a fitted domain of 12 m cells
    - {centre: [3, 0], size: [156, 144, 24]}
    - {centre: [6, 0], size: [216, 192, 48]}
geometry:
  - blocks: {seed: 7, count: [2, 2], block: 60 m, street: 15 m, height: [6 m, 18 m]}
wind: {speed: 5 m/s, at: 10 m, from: 270 deg, roughness: 0.03 m}
sources:
  - {name: release, position: [-55, 0, 2], rate: 1 g/s}
probes:
  - {name: crossing, position: [0, 0, 2]}
  - {name: downwind, position: [75, 0, 2]}
time: {duration: 8 min}
