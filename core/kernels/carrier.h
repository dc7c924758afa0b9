// Kernel: what carries the plume: the flow's velocity, and the diffusivity.
// Switches: MOMENTS
#define CONCENTRATION INPUT_2
#include "core/kernels/clean.h"
#include "core/kernels/collision.h"
#include "core/kernels/state.h"

#define PARAMETERS Carrier

FN void kernel(Cell cell, Carrier carrier) {
    Vector u = vector(0.0f, 0.0f, 0.0f);
    float diffusivity = 0.0f;
    if (rarely(cell, near_tracer(cell))) {
        Moments m = load_moments(cell, 0, 0, 0);
        float kind = kind_at(cell, 0, 0, 0);
        u = true_velocity(m, vector(carrier.ax, carrier.ay, carrier.az), kind == SOLID);
        float eddies = carrier.inverse_schmidt * eddy_viscosity(m, carrier.tau, carrier.smagorinsky);
        // Nothing diffuses through an open face, and a negative diffusivity marks a cell that nothing enters.
        float outside = kind == INFLOW || kind == OUTFLOW ? 0.0f : -1.0f;
        diffusivity = kind < SOLID ? carrier.diffusivity + eddies : outside;
    }
    store(cell, 0, u.x);
    store(cell, 1, u.y);
    store(cell, 2, u.z);
    store(cell, 3, diffusivity);
}
