# A program: the fast Fourier transform of two tones in noise. It needs fft.h.
lattice: [1024] # a power of two
fields:
  data: # the real and the imaginary part
    initial:
      - cos(2 * pi * 50 * x / nx) + 0.5 * sin(2 * pi * 120 * x / nx) + random(cell, 1) - 0.5
      - 0
    ghost: 0
kernels:
  - repeat: log2(nx)
    counter: stage
    kernels:
      - {set: length, to: 'pow(2, stage)'}
      - {file: fft.h, writes: data}
output: {arrays: [data]}
