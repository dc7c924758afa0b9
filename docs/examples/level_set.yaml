# A program: two fronts grow and merge, as the zero contour of a level set. It needs level_set.h.
lattice: [128, 96]
parameters: {speed: 0.4} # in cells a step; above 0.7 the scheme is unstable
fields:
  distance: # from the front, and negative behind it
    initial: sqrt(pow(abs(x - nx/2) - nx/6, 2) + pow(y - ny/2, 2)) - nx/12
    faces: nearest
kernels:
  - {file: level_set.h, writes: distance}
steps: 40
