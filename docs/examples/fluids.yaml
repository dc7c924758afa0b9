# A program: a jet rolls up, in Stam's stable fluids. It needs fluids_advect.h, fluids_pressure.h and fluids_project.h.
lattice: [256, 160]
fields:
  flow: # in cells a step
    initial: ['abs(y - ny/2) < ny/6 ? 1.5 : -0.75', 0.3 * sin(4 * pi * x / nx)]
  pressure: {}
  dye: # red, green and blue
    initial: ['abs(y - ny/2) < ny/6 ? 1 : 0.05', 0.45 + 0.3 * cos(6 * pi * y / ny), 'abs(y - ny/2) < ny/6 ? 0.1 : 0.6']
    ghost: 0
kernels:
  - {file: fluids_advect.h, writes: flow, reads: {carried: flow}}
  - {repeat: 30, kernels: [{file: fluids_pressure.h, writes: pressure}]}
  - {file: fluids_project.h, writes: flow}
  - {file: fluids_advect.h, writes: dye, reads: {carried: dye}}
steps: 160
output: {fields: [flow], images: [dye], films: [dye]}
