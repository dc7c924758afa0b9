// Kernel: a field of one channel, clamped to a range.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Range
#define FIELD INPUT_0

FN void kernel(Cell cell, Range range) {
    store(cell, 0, clamp(load(cell, FIELD, 0, 0, 0, 0), range.lo, range.hi));
}
