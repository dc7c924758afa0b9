# A program: Poisson's equation by conjugate gradients. It needs cg_turn.h, cg_apply.h and cg_advance.h.
lattice: [64, 48]
parameters: {tolerance: 1e-6}
fields:
  state: # the solution, the residual, which starts as the source, and its square
    initial: [0, 'abs(x - nx/3) < nx/8 && abs(y - ny/2) < ny/4', 'abs(x - nx/3) < nx/8 && abs(y - ny/2) < ny/4']
    ghost: 0
  direction: {faces: 0}
  product: {channels: 2, ghost: 0}
kernels:
  - {set: rr, sum: state, channel: 2}
  - {set: goal, to: rr * tolerance * tolerance}
  - repeat: 10 * nx
    counter: turn
    until: rr < goal
    kernels:
      - {file: cg_turn.h, writes: direction}
      - {file: cg_apply.h, writes: product}
      - {set: pq, sum: product, channel: 1}
      - {set: alpha, to: rr / pq}
      - {file: cg_advance.h, writes: state}
      - {set: last_rr, to: rr}
      - {set: rr, sum: state, channel: 2}
      - {set: beta, to: rr / last_rr}
output: {fields: [state]}
