# AIJ case A: one building, 1:1:2, in a wind tunnel (Meng and Hibi 1998).
geometry: [{box: {min: [-0.04, -0.04, 0], max: [0.04, 0.04, 0.16]}}]
wind: {profile: aij_A_inflow.csv}
fluid: {viscosity: 1.55e-5}
time: {duration: 4 s, average_from: 0 s}
