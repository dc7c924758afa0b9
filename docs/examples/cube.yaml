# One building in the wind, with a vent behind it. The domain is fitted around the building.
domain: {cell: 2 m}
geometry:
  - box: {min: [-10, -10, 0], max: [10, 10, 20]}
wind: {speed: 4 m/s, at: 20 m, from: SW, roughness: 0.1 m}
sources:
  - {name: vent, position: [14, 14, 2], rate: 1 g/s}
probes:
  - {name: wake, position: [30, 30, 2]}
time: {duration: auto}
