# A program: enlarge.h reads a small texture, and draws into a larger one.
lattice: [64, 48]
fields:
  letter: # an F
    cells: [16, 16]
    initial: 'x >= 3 && y >= 1 && y < 15 && (x < 6 || (y >= 12 && x < 13) || (y >= 7 && y < 10 && x < 11)) ? 1 : 0'
    ghost: 0
  poster: {ghost: 0}
kernels:
  - {file: enlarge.h, writes: poster}
output: {fields: [poster]}
