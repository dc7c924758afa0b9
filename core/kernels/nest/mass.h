// Kernel: the excess density of the fluid in a row along y, and its number of cells. A density is summed as
// two digits in base `factor`, so that the sums are exact, and the same in any order.
// Switches: MOMENTS
#include "core/kernels/common/long_loop.h"
#include "core/kernels/lbm/state.h"

#define PARAMETERS MassRange

FN void kernel(Cell cell, MassRange range) {
    float high = 0.0f, low = 0.0f, cells = 0.0f;
    EACH_IN(y, INT(range.lo), INT(range.hi)) {
        if (solid_at(cell, 0, y - cell.y, 0)) continue;
        float excess = range.factor * load_moments(cell, 0, y - cell.y, 0).r, digit = floor(excess);
        high += digit;
        low += floor(range.factor * (excess - digit) + 0.5f);
        cells += 1.0f;
    }
    store(cell, 0, high);
    store(cell, 1, low);
    store(cell, 2, cells);
}
