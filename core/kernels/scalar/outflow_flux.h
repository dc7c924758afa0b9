// Kernel: adds up, for each cell along an open face, the tracer that leaves the domain from it.
#include "core/kernels/scalar/flux.h"

#define PARAMETERS OutflowFlux
#define SO_FAR INPUT_2

FN void kernel(Cell cell, OutflowFlux tally) {
    Parcel here = parcel_at(cell, 0, 0, 0, tally.steps);
    float left = outflux(cell, here, INT(tally.nx), INT(tally.ny), INT(tally.nz), tally.steps);
    store(cell, 0, load(cell, SO_FAR, 0, 0, 0, 0) + left);
}
