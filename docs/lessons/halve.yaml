# A program: four draws of halve.h add up 256 numbers.
lattice: [16, 16]
fields:
  side16: {initial: 'mod(x * y, 8)', ghost: 0}
  side8: {cells: [8, 8], ghost: 0}
  side4: {cells: [4, 4], ghost: 0}
  side2: {cells: [2, 2], ghost: 0}
  total: {cells: [1, 1], ghost: 0}
kernels: # `reads` says which field LARGER stands for
  - {file: halve.h, writes: side8, reads: {larger: side16}}
  - {file: halve.h, writes: side4, reads: {larger: side8}}
  - {file: halve.h, writes: side2, reads: {larger: side4}}
  - {file: halve.h, writes: total, reads: {larger: side2}}
output: {fields: [side8, total]}
