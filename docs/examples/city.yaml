# A generated town of six blocks, with a release in its main street. It is small enough to need no GPU.
domain:
  cell: 3 m
  nest: # cells of 3 and 6 m, in a fitted domain of 12 m cells; leave it out to have boxes chosen
    - {centre: [6, 0], size: [264, 168, 42]}
    - {centre: [30, 0], size: [384, 240, 84]}
geometry:
  - blocks: {seed: 7, count: [3, 2], block: 60 m, street: 21 m, height: [9 m, 30 m]}
wind: {speed: 5 m/s, at: 10 m, from: 270 deg, roughness: 0.3 m}
sources:
  - {name: release, position: [-100, 0, 2], rate: 1 g/s}
probes:
  - {name: crossing, position: [-40, 0, 2]}
  - {name: downwind, position: [125, 0, 2]}
time: {duration: 12 min}
