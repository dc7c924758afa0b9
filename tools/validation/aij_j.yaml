# AIJ case J: a release behind a 1:1:2 building on a heated floor (Yoshie 2016).
geometry: [{box: {min: [-0.08, -0.04, 0], max: [0, 0.04, 0.16]}}]
wind: {profile: aij_J_inflow.csv}
fluid: {temperature: 12.17 C}
ground: {temperature: 45.8 C}
walls: {temperature: 24.5 C}
sources:  # air with 5% ethylene, 9.17e-6 m3/s in all
  - {name: floor_hole, position: [0.04, 0, 0], rate: 5.35e-7 kg/s, exit: {diameter: 5 mm, speed: 0.467 m/s, temperature: 30.4 C}}
time: {duration: 45 s, average_from: 4 s}
