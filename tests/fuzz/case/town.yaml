domain: {cell: 2 m, focus: {centre: [0, 0], radius: 20}}
geometry:
  - &block {box: {min: [0, 0, 0], max: [9, 9, 9]}}
  - {cylinder: {base: [8, 5], radius: 2, height: 30, axis: [0, 1, 1]}}
  - {sphere: {centre: {x: 1, y: 2, z: 3}, radius: 2 ft}}
  - {blocks: {seed: 2, count: [2, 2], height: [5, 9]}}
  - *block
wind: {speed: 4 mph, at: 10, from: SW, roughness: 0.1, profile: log, gusts: {seed: 3}}
ground: {roughness: 0.1}
fluid: {viscosity: 1e-5, turbulence: {smagorinsky: 0.1}, collision: bgk, acceleration: [0, 0, 0]}
faces: {y: periodic, z_max: {wall: {velocity: [1, 0, 0]}}}
tracer: {diffusivity: 0.1, peak_window: 2 s, threshold: 1 ug/m3}
sources:
  - {name: a, line: [[0, 0, 1], [5, 5, 1]], rate_per_length: 1 g/s/m, start: 1, end: 5}
  - {box: {min: [0, 0, 0], max: [1, 1, 1]}, mass: 2 kg}
probes: [{name: p, position: [1, 2, 3]}]
time: {duration: 1 min, average_from: 10}
output:
  maps: {heights: [2], extent: {centre: [0, 0], radius: 50}}
  fields: [speed, dosage]
  series: {every: 5 s, stride: 2}
  checkpoint: {every: 9 s}
