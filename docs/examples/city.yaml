# A generated city of sixteen blocks, with a release at a crossing. It is small enough to need no GPU.
domain: {centre: [48, 0], size: [560, 384, 112], cell: 4 m}
geometry:
  - blocks: {seed: 7, count: [4, 4], block: 40 m, street: 24 m, height: [10 m, 60 m]}
wind: {speed: 5 m/s, at: 10 m, from: 255 deg, roughness: 0.3 m}
sources:
  - {name: release, position: [-64, -64, 2], rate: 1 g/s, start: 10 s}
probes:
  - {name: centre, position: [0, 0, 2]}
  - {name: downwind, position: [160, 0, 2]}
time: {duration: 130 s, average_from: 80 s}
