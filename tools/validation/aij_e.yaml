# AIJ case E: a district of Niigata, at full scale (Tominaga et al. 2008).
domain: {centre: [0, 0]}
geometry: [{heights: aij_E_after_height_cm.pgm, height_unit: cm, pixel: 0.5 m}]
wind: {profile: aij_E_inflow.csv, at: 15.9 m}
time: {spin_up: none, duration: 450 s, average_from: 150 s}
