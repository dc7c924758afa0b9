# A cylinder in a channel (Schäfer and Turek 1996), whose y is our z. The study writes the parabolic inflow.
domain: {centre: [1.1, 0]}
geometry: [{cylinder: {base: [0.2, -1, 0.2], axis: [0, 1, 0], radius: 0.05, height: 2}}]
wind: {speed: 0.3, at: 0.205}
fluid: {viscosity: 0.001, density: 1, turbulence: none}
faces: {y: periodic, z: wall}
time: {duration: 20, average_from: 16}
