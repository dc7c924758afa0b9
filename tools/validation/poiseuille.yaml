# Flow between two walls under a body force: u = a z (H - z) / (2 nu), which peaks at 1 m/s.
fluid: {viscosity: 0.01, turbulence: none, acceleration: [0.08, 0, 0]}
faces: {x: periodic, y: periodic, z: wall}
time: {duration: 100, average_from: 90}
