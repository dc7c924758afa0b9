// Kernel: slows the lowest layers of fluid by their share of the ground's stress.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Factor // the steps that it stands for
#define DRAGS INPUT_2     // at (0, 0, z): the layer's stress over the square of its speed

FN void kernel(Cell cell, Factor gain) {
    Moments m = load_moments(cell, 0, 0, 0);
    float loss = gain.factor * load(cell, DRAGS, 0, -cell.x, -cell.y, 0) * sqrt(m.x * m.x + m.y * m.y);
    m = boosted(m, vector(-loss * m.x, -loss * m.y, 0.0f));
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
