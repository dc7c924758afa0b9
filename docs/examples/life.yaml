# A program: Conway's Game of Life. It needs life.h and life.cells.
lattice: [96, 64]
fields:
  alive: {initial: {file: life.cells}} # a pattern lies in the middle
kernels:
  - {file: life.h, writes: alive}
steps: 100
output: {images: [alive], films: [alive]}
