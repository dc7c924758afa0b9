# A program: a spinning cloud of stars collapses. It needs nbody_kick.h, nbody_drift.h and nbody_sky.h.
lattice: [512] # a cell is a star
parameters: {dt: 0.01, softening: 0.1}
fields:
  star: # x, y, z and the mass
    initial: ['2 * random(cell, 1) - 1', '2 * random(cell, 2) - 1', '0.4 * random(cell, 3) - 0.2', 1 / nx]
    ghost: 0
  velocity:
    initial: ['0.5 - random(cell, 2)', 'random(cell, 1) - 0.5', 0]
    ghost: 0
  sky: {cells: [128, 128], ghost: 0}
kernels:
  - repeat: 5
    kernels: # the leapfrog scheme
      - {file: nbody_kick.h, writes: velocity}
      - {file: nbody_drift.h, writes: star}
  - {file: nbody_sky.h, writes: sky}
steps: 40
output: {fields: [sky], films: [sky], arrays: [star, velocity]}
