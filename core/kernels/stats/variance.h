// Kernel: Welford's update of the concentration's variance. It runs before the means take the same sample.
#include "core/kernels/common/parameters.h"
#include "core/kernels/common/sum.h"

#define PARAMETERS Sampling
#define PREVIOUS INPUT_0
#define CONCENTRATION INPUT_1
#define MEANS INPUT_2

FN void kernel(Cell cell, Sampling sampling) {
    float previous = load(cell, PREVIOUS, 0, 0, 0, 0), w = sampling.weight;
    float delta = load(cell, CONCENTRATION, 0, 0, 0, 0) - load(cell, MEANS, OBSERVED_CONCENTRATION, 0, 0, 0);
    store(cell, 0, long_sum(previous, w * ((1.0f - w) * delta * delta - previous), sampling.noise));
}
