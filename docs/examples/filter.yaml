# A program: sharpens an image. It needs filter.h and filter.png.
parameters: {amount: 1.5} # at -1 it blurs
fields:
  photo: {initial: {file: filter.png}, channels: 3, ghost: 2, faces: nearest} # which gives the lattice its size
  sharp: {channels: 3, ghost: 0}
kernels:
  - {file: filter.h, writes: sharp}
output: {fields: none, images: [sharp]}
