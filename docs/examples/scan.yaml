# A program: a prefix sum, which turns random steps into a random walk. It needs scan.h.
lattice: [1000]
fields:
  sum: {initial: 'random(cell, 1) < 0.5 ? -1 : 1', ghost: 0}
kernels:
  - repeat: ceil(log2(nx))
    counter: pass
    kernels:
      - {set: distance, to: 'pow(2, pass)'}
      - {file: scan.h, writes: sum}
output: {arrays: [sum]}
