// Kernel: searches a row of the flow along y for cells that have diverged. It is a reduction written as a
// gather: the output has one cell for each row, and the host adds those up.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS RowRange

FN void kernel(Cell cell, RowRange search) {
    float healthy = 0.0f, healthy_y = 0.0f, fastest = 0.0f, squares = 0.0f;
    for (int y = INT(search.lo); y < INT(search.hi); y++) {
        Moments m = load_moments(cell, 0, y - cell.y, 0);
        Vector u = velocity_of(m);
        // Count the healthy cells, not the others: a NaN fails every comparison.
        if (inner(u, u) + m.r * m.r < THIRD) {
            healthy += 1.0f;
            healthy_y += FLOAT(y) - search.lo;
            squares += inner(u, u);
            fastest = max(fastest, inner(u, u));
        }
    }
    store(cell, 0, healthy);
    store(cell, 1, healthy_y);
    store(cell, 2, sqrt(fastest));
    store(cell, 3, 0.5f * squares);
}
