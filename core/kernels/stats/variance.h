// Kernel: takes one more sample into the variance of the concentration, before the means take it.
#include "core/kernels/common/parameters.h"
#include "core/kernels/common/sum.h"

#define PARAMETERS Sampling
#define SO_FAR INPUT_0
#define CONCENTRATION INPUT_1
#define MEANS INPUT_2

FN void kernel(Cell cell, Sampling sampling) {
    float so_far = load(cell, SO_FAR, 0, 0, 0, 0), w = sampling.weight;
    float excess = load(cell, CONCENTRATION, 0, 0, 0, 0) - load(cell, MEANS, OBSERVED_CONCENTRATION, 0, 0, 0);
    store(cell, 0, long_sum(so_far, w * ((1.0f - w) * excess * excess - so_far), sampling.noise));
}
