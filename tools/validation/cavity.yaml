# A unit cavity whose lid moves at 1 m/s.
domain: {centre: [0.5, 0]}
fluid: {viscosity: 0.001, density: 1, turbulence: none}
faces: {y: periodic, z_max: {wall: {velocity: [1, 0, 0]}}}
time: {duration: 80, average_from: 78}
