# AIJ case E: a district of Niigata, at full scale (Tominaga et al. 2008).
domain: {focus: {centre: [0, 0], radius: 180 m}}
geometry: [{heights: aij_E_after_height_cm.pgm, height_unit: cm, pixel: 0.5 m}]
wind: {profile: aij_E_inflow.csv, at: 15.9 m}
time: {spin_up: 170 s, duration: 300 s, average_from: 0 s}
