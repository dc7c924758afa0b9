# A generated city of twelve blocks, with a release in one street. It is small enough to need no GPU.
domain: {centre: [52.5, 0], size: [480, 320, 100], cell: 5 m}
geometry:
  - blocks: {seed: 7, count: [4, 3], block: 40 m, street: 25 m, height: [10 m, 50 m]}
wind: {speed: 5 m/s, at: 10 m, from: 270 deg, roughness: 0.3 m}
sources:
  - {name: release, position: [-100, -32, 2], rate: 1 g/s}
probes:
  - {name: crossing, position: [0, -32, 2]}
  - {name: downwind, position: [180, 0, 2]}
time: {spin_up: 50 s, duration: 100 s, average_from: 60 s} # short, for a first look; try {duration: auto}
