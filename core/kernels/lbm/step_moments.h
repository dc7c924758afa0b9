// Kernel: stream and collide on moments, as a plain gather. Each cell expands all its neighbours to pull one
// population from each. That repeats work which step_tile.h shares, but a fragment shader can do it.
// Switches: FORCE WALL_LAW
#define MOMENTS
#include "core/kernels/lbm/bounce_back.h"
#include "core/kernels/lbm/collision.h"

#define PARAMETERS Fluid

FN Populations sent_from(Cell cell, int dx, int dy, int dz) {
    return expand(load_state(cell, dx, dy, dz), solid_at(cell, dx, dy, dz));
}

FN void kernel(Cell cell, Fluid fluid) {
    Moments sum = empty_sum();
#define PULL(i, opposite, cx, cy, cz) sum = add(sum, cx, cy, cz, sent_from(cell, -(cx), -(cy), -(cz)).f[i])
    EACH_DIRECTION(PULL);

    float flag = flag_at(cell, 0, 0, 0);
    if (rarely(cell, flag == NEAR_WALL))
        sum = add_bounce_back(sum, cell, sent_from(cell, 0, 0, 0), load_state(cell, 0, 0, 0), fluid);
    store_state(cell, collide(summed(sum), fluid), rarely(cell, flag == SOLID));
}
