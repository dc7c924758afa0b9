// Kernel: dosage, the time integral of the concentration.
#include "core/kernels/common/parameters.h"
#include "core/kernels/common/sum.h"

#define PARAMETERS Exposure
#define PREVIOUS INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    float sum = load(cell, PREVIOUS, 0, 0, 0, 0);
    store(cell, 0, long_sum(sum, e.steps * load(cell, CONCENTRATION, 0, 0, 0, 0), e.noise));
}
