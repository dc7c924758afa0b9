// Kernel: adds gusts to the rim on a nested level's upwind side: the eddies that the coarser level cannot
// resolve. They fade with the local wind, since a sheltered street has its own turbulence.
// Switches: MOMENTS
#define PARAMETERS Boundaries
#define WIND INPUT_2

#include "core/kernels/lbm/inflow.h"

FN void kernel(Cell cell, Boundaries bc) {
    Moments m = load_moments(cell, 0, 0, 0);
    Vector heading = vector(bc.wind_x, bc.wind_y, 0.0f);
    float mean = wind_at(cell, bc, WIND_MEAN, 0);
    Vector gust = plus(inflow_wind(cell, bc, scaled(heading, -1.0f)).velocity, -mean, heading);
    m = boosted(m, scaled(gust, clamp(inner(velocity_of(m), heading) / max(mean, 1e-6f), 0.0f, 1.0f)));
    store_state(cell, state_with(m), solid_at(cell, 0, 0, 0));
}
