// Kernel: a reduction written as a gather. Each output cell has the sum, minimum and maximum of one span of
// cells along y, and the host combines those.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Reduction
#define FIELD INPUT_0

FN void kernel(Cell cell, Reduction r) {
    int first = INT(r.lo) + REDUCTION_SPAN * cell.y;
    float sum = 0.0f, minimum = 3.4e38f, maximum = -3.4e38f;
    for (int y = first; y < first + REDUCTION_SPAN && y < INT(r.hi); y++) {
        float value = load(cell, FIELD, INT(r.channel), 0, y - cell.y, 0);
        sum += value;
        minimum = min(minimum, value);
        maximum = max(maximum, value);
    }
    store(cell, 0, sum);
    store(cell, 1, minimum);
    store(cell, 2, maximum);
}
