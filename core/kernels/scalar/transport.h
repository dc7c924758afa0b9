// Kernel: the scalars' transport field: the air's fluxes through a cell's three upper faces, and the eddy
// diffusivity, both times the scalars' time step.
// Switches: MOMENTS
#define CONCENTRATION INPUT_2 // of the only gas, or else 1 where any scalar is present
#define LAYERS INPUT_3
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/surface_layer.h"
#include "core/kernels/scalar/air_flux.h"
#include "core/kernels/scalar/empty_air.h"

#define PARAMETERS Transport
#define MIN_BLOCKS 3 // on cuda, where it would take too many registers

FN void kernel(Cell cell, Transport p) {
    Vector flux = vector(0.0f, 0.0f, 0.0f);
    float diffusivity = 0.0f;
    if (rarely(cell, near_tracer(cell))) {
        flux = scaled(air_fluxes(cell), p.steps);
        Moments m = load_moments(cell, 0, 0, 0);
        Vector u = velocity_of(m);
        float surface = surface_value(cell, LAYER_VISCOSITY, p.wall_viscosity) * sqrt(inner(u, u));
        float eddy = p.steps * p.inverse_schmidt * (eddy_viscosity(m, p.tau, p.smagorinsky) + surface);
        diffusivity =
            solid_at(cell, 0, 0, 0) ? 0.0f : max(eddy, 1e-20f); // zero marks a cell that is not fluid
    } else {
        leave(cell); // no flux depends on it
    }
    store(cell, 0, flux.x);
    store(cell, 1, flux.y);
    store(cell, 2, flux.z);
    store(cell, 3, diffusivity);
}
