// Kernel: adds the same density to all the fluid, and keeps its velocity.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Factor

FN void kernel(Cell cell, Factor added) {
    Moments m = load_moments(cell, 0, 0, 0);
    m = with_flow(m, m.r + added.factor, velocity_of(m));
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
