// Kernel: takes one more sample into the variance of the concentration, before the means take it.
#include "core/kernels/parameters.h"
#include "core/kernels/sum.h"

#define PARAMETERS Observer
#define SO_FAR INPUT_0
#define CONCENTRATION INPUT_1
#define MEANS INPUT_2

FN void kernel(Cell cell, Observer observer) {
    float so_far = load(cell, SO_FAR, 0, 0, 0, 0), w = observer.weight;
    float excess = load(cell, CONCENTRATION, 0, 0, 0, 0) - load(cell, MEANS, SEEN_CONCENTRATION, 0, 0, 0);
    store(cell, 0, long_sum(so_far, w * ((1.0f - w) * excess * excess - so_far), observer.noise));
}
