// Kernel: adds a sample to the mean variance of the eddies that are too small for the lattice. Its channels
// are the variance along the local wind, and the sum of those across it.
// Switches: MOMENTS
#define LAYERS INPUT_3
#include "core/kernels/common/sum.h"
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/surface_layer.h"

#define PARAMETERS Unresolved
#define PREVIOUS INPUT_2

FN void update(Cell cell, int channel, Unresolved p, float value) {
    float previous = load(cell, PREVIOUS, channel, 0, 0, 0);
    store(cell, channel, long_sum(previous, p.weight * (value - previous), p.noise));
}

// They are the subgrid model's isotropic eddies, or those that carry the stress to a surface if these are
// stronger.
FN void kernel(Cell cell, Unresolved p) {
    Moments m = load_moments(cell, 0, 0, 0);
    Vector u = velocity_of(m);
    // They fade as the molecular viscosity comes to dominate, since the flow is then resolved.
    float eddy = eddy_viscosity(m, p.tau, p.smagorinsky), viscosity = eddy + THIRD * (p.tau - 0.5f);
    float subgrid = p.subgrid * eddy * eddy / max(viscosity, 1e-12f), each = subgrid * subgrid;
    float stress = surface_value(cell, LAYER_STRESS, p.wall_stress) * inner(u, u);
    update(cell, 0, p, max(each, p.along * stress));
    update(cell, 1, p, max(2.0f * each, p.across * stress));
}
