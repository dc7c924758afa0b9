// Kernel: the stability check, which finds diverged cells. It is a reduction written as a gather: the output
// has one cell for each row along y, and the host sums those.
// Switches: MOMENTS
#include "core/kernels/common/long_loop.h"
#include "core/kernels/lbm/state.h"

#define PARAMETERS Range

FN void kernel(Cell cell, Range range) {
    float stable = 0.0f, stable_y = 0.0f, max_square = 0.0f, squares = 0.0f;
    EACH_IN(y, INT(range.lo), INT(range.hi)) {
        Moments m = load_moments(cell, 0, y - cell.y, 0);
        Vector u = velocity_of(m);
        // Count the stable cells, not the diverged ones: a NaN fails every comparison.
        if (inner(u, u) + m.r * m.r < THIRD) {
            stable += 1.0f;
            stable_y += FLOAT(y) - range.lo;
            squares += inner(u, u);
            max_square = max(max_square, inner(u, u));
        }
    }
    store(cell, 0, stable);
    store(cell, 1, stable_y);
    store(cell, 2, sqrt(max_square));
    store(cell, 3, 0.5f * squares);
}
