# AIJ case C: 3 x 3 blocks in a wind tunnel (Nonomura et al. 2003).
geometry:
  - {box: {min: [-0.5, -0.5, 0], max: [-0.3, -0.3, 0.2]}}
  - {box: {min: [-0.5, -0.1, 0], max: [-0.3, 0.1, 0.2]}}
  - {box: {min: [-0.5, 0.3, 0], max: [-0.3, 0.5, 0.2]}}
  - {box: {min: [-0.1, -0.5, 0], max: [0.1, -0.3, 0.2]}}
  - {box: {min: [-0.1, -0.1, 0], max: [0.1, 0.1, 0.2]}}
  - {box: {min: [-0.1, 0.3, 0], max: [0.1, 0.5, 0.2]}}
  - {box: {min: [0.3, -0.5, 0], max: [0.5, -0.3, 0.2]}}
  - {box: {min: [0.3, -0.1, 0], max: [0.5, 0.1, 0.2]}}
  - {box: {min: [0.3, 0.3, 0], max: [0.5, 0.5, 0.2]}}
wind: {profile: aij_C_inflow.csv, at: 0.02 m}
time: {duration: 24 s, average_from: 0 s}
