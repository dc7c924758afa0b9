# A wind tunnel: the wind carries a gas through a town, seen from above.
# One periodic cell makes it two-dimensional, and so very fast.
# Real streets need all three dimensions.
domain:
  cell: 1 m
  cells: [224, 112, 1]
  centre: [0, 0]
faces: {y: outflow, z: periodic}
wind: {speed: 5 m/s, profile: uniform}
fluid: {viscosity: 0.08 m2/s}
time: {duration: 3 min}
sources:
  - {position: [-95.5, 1.5, 0], rate: 1 g/s}
geometry:
  - box: {min: [-78, -5, 0], max: [-68, 5, 1]}
  - box: {min: [-40, 12, 0], max: [-24, 20, 1]}
  - box: {min: [-22, -24, 0], max: [-12, -14, 1]}
