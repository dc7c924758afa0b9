# AIJ case H: a release behind a 1:1:2 building in a wind tunnel (Yoshie 2016).
geometry: [{box: {min: [-0.1, -0.05, 0], max: [0, 0.05, 0.2]}}]
wind: {profile: aij_H_inflow.csv}
sources:  # 5.83e-6 m3/s of ethylene
  - {name: floor_hole, position: [0.05, 0, 0], rate: 6.8e-6 kg/s, exit: {diameter: 4 mm, speed: 0.464 m/s}}
time: {duration: 25 s, average_from: 2 s}
