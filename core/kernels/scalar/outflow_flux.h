// Kernel: accumulates the tracer that leaves through an inflow or outflow boundary, for the mass budget.
#include "core/kernels/scalar/flux.h"

#define PARAMETERS OutflowFlux
#define PREVIOUS INPUT_2

FN void kernel(Cell cell, OutflowFlux p) {
    Profile here = reconstruct(cell, 0, 0, 0, p.diffusivity);
    float flux = outflux(cell, here, INT(p.nx), INT(p.ny), INT(p.nz), p.diffusivity);
    store(cell, 0, load(cell, PREVIOUS, 0, 0, 0, 0) + flux);
}
