# A program: Poisson's equation by V-cycles. It needs multigrid_smooth.h, multigrid_restrict.h and multigrid_correct.h.
lattice: [63, 63] # one less than a power of two; the edges lie on the ghost cells
fields: # the solution, and the source times the square of the spacing
  u0: {faces: 0, initial: [0, 'abs(x - nx/3) < nx/8 && abs(y - ny/2) < ny/4 ? 1 / (nx * ny) : 0']}
  u1: {faces: 0, channels: 2, cells: [(nx - 1) / 2, (ny - 1) / 2]}
  u2: {faces: 0, channels: 2, cells: [(nx - 3) / 4, (ny - 3) / 4]}
  u3: {faces: 0, channels: 2, cells: [(nx - 7) / 8, (ny - 7) / 8]}
kernels: # `reads` says which fields a kernel's names stand for
  - {file: multigrid_restrict.h, writes: u1, reads: {fine: u0}}
  - {file: multigrid_restrict.h, writes: u2, reads: {fine: u1}}
  - {file: multigrid_restrict.h, writes: u3, reads: {fine: u2}}
  - {repeat: 60, kernels: [{file: multigrid_smooth.h, writes: u3, reads: {level: u3}}]}
  - {file: multigrid_correct.h, writes: u2, reads: {level: u2, coarse: u3}}
  - {repeat: 4, kernels: [{file: multigrid_smooth.h, writes: u2, reads: {level: u2}}]}
  - {file: multigrid_correct.h, writes: u1, reads: {level: u1, coarse: u2}}
  - {repeat: 4, kernels: [{file: multigrid_smooth.h, writes: u1, reads: {level: u1}}]}
  - {file: multigrid_correct.h, writes: u0, reads: {level: u0, coarse: u1}}
  - {repeat: 4, kernels: [{file: multigrid_smooth.h, writes: u0, reads: {level: u0}}]}
steps: 8
output: {fields: [u0]}
