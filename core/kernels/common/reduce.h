// Kernel: a reduction written as a gather. A cell of the output has the sum, the least and the greatest of
// one run of cells along y, and the host combines those.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Reduction
#define FIELD INPUT_0

FN void kernel(Cell cell, Reduction fold) {
    int first = INT(fold.lo) + REDUCTION_SPAN * cell.y;
    float sum = 0.0f, least = 3.4e38f, greatest = -3.4e38f;
    for (int y = first; y < first + REDUCTION_SPAN && y < INT(fold.hi); y++) {
        float value = load(cell, FIELD, INT(fold.channel), 0, y - cell.y, 0);
        sum += value;
        least = min(least, value);
        greatest = max(greatest, value);
    }
    store(cell, 0, sum);
    store(cell, 1, least);
    store(cell, 2, greatest);
}
