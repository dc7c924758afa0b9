# A program: two chemicals react and diffuse, and grow like a coral. It needs gray_scott.h.
lattice: [192, 192]
parameters: {spread_u: 0.16, spread_v: 0.08, feed: 0.055, kill: 0.062}
fields:
  mix: # u fills the dish, and v starts in one bar
    initial:
      - 1
      - 'abs(x - nx/2) < 12 && abs(y - ny/2 - (x - nx/2) / 3) < 4 ? 0.5 : 0'
kernels:
  - {file: gray_scott.h, writes: mix}
steps: 6000
