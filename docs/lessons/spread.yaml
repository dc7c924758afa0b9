# A program: heat spreads through a plate whose left edge is hot. It needs spread.h.
lattice: [48, 32]
parameters: {rate: 0.2}
fields:
  heat:
    initial: 'abs(x - 28) < 6 && abs(y - 16) < 6 ? 1 : 0'
    faces: {x_min: 1, x_max: 0, y: nearest}
kernels:
  - {file: spread.h, writes: heat}
steps: 120
