// Kernel: the integral of the concentration over time.
#include "core/kernels/common/parameters.h"
#include "core/kernels/common/sum.h"

#define PARAMETERS Exposure
#define SO_FAR INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    store(cell, 0,
          long_sum(load(cell, SO_FAR, 0, 0, 0, 0), e.steps * load(cell, CONCENTRATION, 0, 0, 0, 0), e.noise));
}
