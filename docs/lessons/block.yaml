# A viscous wind around a block, in three dimensions, on a lattice so small that each texel shows.
domain: {cell: 2 m, cells: [48, 30, 14]}
geometry:
  - box: {min: [-28, -8, 0], max: [-14, 8, 14]}
wind: {speed: 4 m/s, at: 20 m, from: W, roughness: 0.1 m}
fluid: {viscosity: 0.5 m2/s, turbulence: none}
time: {duration: 40 s}
output: {report: none}
