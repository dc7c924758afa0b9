// Kernel: a step of the plume.
#include "core/kernels/flux.h"

#define PARAMETERS Stride

FN void kernel(Cell cell, Stride stride) {
    float n = stride.steps;
    Parcel here = parcel_at(cell, 0, 0, 0, n);
    float lost = (outflux(cell, here, 1, 0, 0, n) + outflux(cell, here, -1, 0, 0, n)) +
                 (outflux(cell, here, 0, 1, 0, n) + outflux(cell, here, 0, -1, 0, n)) +
                 (outflux(cell, here, 0, 0, 1, n) + outflux(cell, here, 0, 0, -1, n));
    // This drops only rounding errors, and tails too thin for normal floats, which slow a CPU a hundredfold.
    float c = here.c - lost;
    store(cell, 0, c < 1e-30f ? 0.0f : c);
}
