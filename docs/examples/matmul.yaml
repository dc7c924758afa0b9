# A program: the product of two random matrices. It needs matmul.h.
lattice: [96, 64] # columns and rows
fields:
  left: {initial: 'random(cell, 1) - 0.5', ghost: 0}
  right: {initial: 'random(cell, 2) - 0.5', ghost: 0, cells: [nx, nx]}
  product: {ghost: 0}
kernels:
  - {file: matmul.h, writes: product}
output: {fields: [product], arrays: all}
