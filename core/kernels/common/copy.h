// Kernel: a field times a number. No kernel moves the same bytes faster, so benchmarks are measured against
// it.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Factor
#define FIELD INPUT_0

FN void kernel(Cell cell, Factor gain) {
#define COPY(i) store(cell, i, gain.factor *load(cell, FIELD, i, 0, 0, 0))
    EACH_OUTPUT(COPY);
}
