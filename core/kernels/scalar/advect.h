// Kernel: one advection-diffusion step of a gas or of the temperature, by finite volumes.
// Switches: SIGNED
#include "core/kernels/scalar/flux.h"

#include "core/kernels/scalar/empty_air.h"

#define PARAMETERS ScalarStep

// The temperature keeps its share of the air that leaves, or the lattice's compressibility would make heat.
FN float loss(Cell cell, Profile here, int nx, int ny, int nz, ScalarStep p) {
    float flux = outflux(cell, here, nx, ny, nz, p.diffusivity);
#ifdef SIGNED
    flux -= air_leaving(here, nx, ny, nz) * here.c;
#endif
    return flux;
}

FN float transported(Cell cell, ScalarStep p) {
    Profile here = reconstruct(cell, 0, 0, 0, p.diffusivity);
    return here.c - ((loss(cell, here, 1, 0, 0, p) + loss(cell, here, -1, 0, 0, p)) +
                     (loss(cell, here, 0, 1, 0, p) + loss(cell, here, 0, -1, 0, p)) +
                     (loss(cell, here, 0, 0, 1, p) + loss(cell, here, 0, 0, -1, p)));
}

FN void kernel(Cell cell, ScalarStep p) {
    float c = 0.0f;
    if (rarely(cell, near_tracer(cell))) c = transported(cell, p);
    store(cell, 0, size_of(c) < p.cutoff ? 0.0f : c);
}
