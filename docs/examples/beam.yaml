# A program: a radio telescope's beam former maps the sky, in which there is one source. It needs beam.h.
lattice: [128, 128] # directions, whose cosines run from -1 to 1
parameters: {source_l: 0.25, source_m: -0.5, aperture: 12} # in wavelengths
fields:
  place: # of each antenna
    cells: [256]
    initial: ['aperture * random(cell, 1)', 'aperture * random(cell, 2)']
    ghost: 0
  voltage: # its real and imaginary part
    cells: [256]
    initial:
      - cos(2 * pi * aperture * (source_l * random(cell, 1) + source_m * random(cell, 2)))
      - sin(2 * pi * aperture * (source_l * random(cell, 1) + source_m * random(cell, 2)))
    ghost: 0
  power: {ghost: 0}
kernels:
  - {file: beam.h, writes: power}
output: {fields: [power], arrays: all}
