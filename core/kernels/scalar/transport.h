// Kernel: what carries the plume: the flow's velocity, and the diffusivity.
// Switches: MOMENTS
#define CONCENTRATION INPUT_2
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/state.h"
#include "core/kernels/scalar/empty_air.h"

#define PARAMETERS Transport

FN void kernel(Cell cell, Transport transport) {
    Vector u = vector(0.0f, 0.0f, 0.0f);
    float diffusivity = 0.0f;
    if (rarely(cell, near_tracer(cell))) {
        Moments m = load_moments(cell, 0, 0, 0);
        float kind = kind_at(cell, 0, 0, 0);
        u = true_velocity(m, vector(transport.ax, transport.ay, transport.az), kind == SOLID);
        float eddies = transport.inverse_schmidt * eddy_viscosity(m, transport.tau, transport.smagorinsky);
        // Nothing diffuses through an open face, and a negative diffusivity marks a cell that nothing enters.
        float outside = kind == INFLOW || kind == OUTFLOW ? 0.0f : -1.0f;
        diffusivity = kind < SOLID ? transport.diffusivity + eddies : outside;
    }
    store(cell, 0, u.x);
    store(cell, 1, u.y);
    store(cell, 2, u.z);
    store(cell, 3, diffusivity);
}
