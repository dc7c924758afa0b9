# A program: a pulse rings on a drum with fixed edges. It needs wave_kick.h and wave_drift.h.
lattice: [191, 127]
parameters:
  speed: 0.5 # in cells a step; above 0.7 the scheme is unstable
fields:
  height:
    initial: exp(-(pow(x - nx/3, 2) + pow(y - ny/3, 2)) / 32)
    faces: 0
  velocity: {ghost: 0} # no cell reads another's
kernels: # the leapfrog scheme
  - {file: wave_kick.h, writes: velocity}
  - {file: wave_drift.h, writes: height}
steps: 200
output: {fields: [height], every: 20}
