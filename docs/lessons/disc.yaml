# A program: one draw, which runs disc.h for each of 48 x 32 cells.
lattice: [48, 32]
parameters: {radius: 10.5}
fields:
  picture: {ghost: 0}
kernels:
  - {file: disc.h, writes: picture}
