# A program: Batcher's bitonic sort of random numbers. It needs sort.h.
lattice: [1024] # a power of two
fields:
  keys: {initial: 'random(cell, 1)', ghost: 0}
kernels:
  - repeat: log2(nx)
    counter: stage
    kernels:
      - {set: run, to: 'pow(2, stage + 1)'} # after this stage, runs of that length are sorted
      - repeat: stage + 1
        counter: pass
        kernels:
          - {set: distance, to: 'pow(2, stage - pass)'}
          - {file: sort.h, writes: keys}
output: {arrays: [keys]}
