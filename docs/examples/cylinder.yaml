# A two-dimensional vortex street behind a cylinder, at a Reynolds number of 150, with dye.
domain: {centre: [8, 0], cells: [384, 160, 1], cell: 62.5 mm}
geometry:
  - cylinder: {base: [0, 0.1], radius: 0.5 m, height: 1 m}
wind: {speed: 1.5 m/s, profile: uniform}
fluid: {viscosity: 0.01 m2/s, turbulence: none}
faces: {z: periodic}
sources:
  - {name: dye, position: [0.7, 0.1, 0], rate: 1 g/s}
probes:
  - {name: wake, position: [4, 0.5, 0]}
time: {duration: 100 s, average_from: 100 s} # with no means, the pictures show the last instant
