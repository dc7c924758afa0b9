# A steady source in a uniform stream: c = Q / (4 pi D r) exp(-U (r - x) / (2 D)).
domain: {centre: [20, 0]}
fluid: {viscosity: 0.1, turbulence: none}
wind: {speed: 1, profile: uniform}
faces: {z: slip}
tracer: {diffusivity: 0.25}
sources: [{position: [0, 0, 16], rate: 1}]
time: {duration: 130, average_from: 120}
