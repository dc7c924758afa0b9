// Kernel: the wall model's ground stress, applied as a drag on the lowest layers (core/solver/wall_stress.h).
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Factor // the number of steps that it covers
#define DRAGS INPUT_2     // at (0, 0, z): the layer's drag coefficient

FN void kernel(Cell cell, Factor gain) {
    Moments m = load_moments(cell, 0, 0, 0);
    float loss = gain.factor * load(cell, DRAGS, 0, -cell.x, -cell.y, 0) * sqrt(m.x * m.x + m.y * m.y);
    m = boosted(m, vector(-loss * m.x, -loss * m.y, 0.0f));
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
