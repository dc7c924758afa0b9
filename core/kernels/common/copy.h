// Kernel: a field times a constant. It is the copy baseline: no kernel moves the same bytes faster.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Factor
#define FIELD INPUT_0

FN void kernel(Cell cell, Factor gain) {
#define COPY(i) store(cell, i, gain.factor *load(cell, FIELD, i, 0, 0, 0))
    EACH_OUTPUT(COPY);
}
