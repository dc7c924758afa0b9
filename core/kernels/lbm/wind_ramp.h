// Kernel: the wind ramp. Adds an increment of the wind profile to all the fluid. Raising the wind everywhere
// at once, and not at the inflow alone, starts it without a pressure wave.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS WindRamp
#define WIND INPUT_2

FN void kernel(Cell cell, WindRamp ramp) {
    float speed = load(cell, WIND, WIND_MEAN, INT(ramp.across) - cell.x, -cell.y, 0);
    Moments m = boosted(load_moments(cell, 0, 0, 0), vector(speed * ramp.x, speed * ramp.y, 0.0f));
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
