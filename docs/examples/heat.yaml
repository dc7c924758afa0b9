# A program: heat spreads from a hot spot through a periodic cube. It needs heat.h.
lattice: [64, 64, 64]
parameters:
  rate: 0.125 # the diffusivity, in cells and steps; above 1/6 the scheme is unstable
  width: 3    # of the hot spot, which is a Gaussian
fields:
  heat:
    initial: exp(-(pow(x - nx/2, 2) + pow(y - ny/2, 2) + pow(z - nz/2, 2)) / (2 * width * width))
    faces: periodic
kernels:
  - {file: heat.h, writes: heat}
steps: 100
