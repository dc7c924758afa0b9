# An empty domain, which should hand on the wind that it is given.
wind: {speed: 5 m/s, at: 10 m, roughness: 0.1 m}
time: {spin_up: none, duration: 20 min, average_from: 4 min}
