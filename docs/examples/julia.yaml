# A program: a Julia set, in colour. It needs julia.h.
lattice: [800, 450]
parameters: {real: -0.8, imaginary: 0.156}
fields:
  julia: {channels: 3, ghost: 0}
kernels:
  - {file: julia.h, writes: julia}
output: {fields: none, images: [julia]}
