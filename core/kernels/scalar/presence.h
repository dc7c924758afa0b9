// Kernel: 1 where any of four fields is not zero.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Factor // unused

FN void kernel(Cell cell, Factor unused) {
    float sum = abs(load(cell, INPUT_0, 0, 0, 0, 0)) + abs(load(cell, INPUT_1, 0, 0, 0, 0)) +
                abs(load(cell, INPUT_2, 0, 0, 0, 0)) + abs(load(cell, INPUT_3, 0, 0, 0, 0));
    store(cell, 0, FLOAT(sum > 0.0f));
}
