# A square box whose lid slides, at a Reynolds number of 100. One periodic cell makes it two-dimensional.
domain: {centre: [0.5, 0.5], cells: [64, 64, 1], cell: 15.625 mm}
fluid: {viscosity: 0.01 m2/s, density: 1 kg/m3, turbulence: none}
faces:
  z: periodic
  y_max: {wall: {velocity: [1 m/s, 0, 0]}}
probes:
  - {name: centre, position: [0.5, 0.5, 0]} # Ghia, Ghia and Shin (1982): u = -0.20581, v = 0.05454
time: {duration: 25 s, average_from: 24 s}
