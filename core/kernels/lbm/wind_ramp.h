// Kernel: speeds all the fluid up by a little of the wind. Raising the wind everywhere at once, and not from
// the inflow alone, starts it without a pressure wave.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS WindRamp
#define WIND INPUT_2

FN void kernel(Cell cell, WindRamp push) {
    float speed = load(cell, WIND, WIND_MEAN, INT(push.across) - cell.x, -cell.y, 0);
    Moments m = boosted(load_moments(cell, 0, 0, 0), vector(speed * push.x, speed * push.y, 0.0f));
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
