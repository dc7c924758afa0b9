// Kernel: ends a batch of samples, for standard errors by the method of batch means. Each quantity has two
// channels: its mean at the end of the last batch, and an estimate of n times the variance of a mean of n
// samples. The change in the mean over a batch gives one more such estimate.
// Switches: TRACER
#include "core/kernels/common/parameters.h"

#define PARAMETERS Batch
#define BATCHES INPUT_0
#define MEANS INPUT_1

FN float estimate(Batch batch, float old, float change) {
    return old + batch.weight * (batch.gain * change * change - old);
}

FN void kernel(Cell cell, Batch batch) {
    float speed = load(cell, MEANS, OBSERVED_SPEED, 0, 0, 0);
    store(cell, 1, estimate(batch, load(cell, BATCHES, 1, 0, 0, 0), speed - load(cell, BATCHES, 0, 0, 0, 0)));
    store(cell, 0, speed);
#ifdef TRACER
    float c = load(cell, MEANS, OBSERVED_CONCENTRATION, 0, 0, 0);
    store(cell, 3, estimate(batch, load(cell, BATCHES, 3, 0, 0, 0), c - load(cell, BATCHES, 2, 0, 0, 0)));
    store(cell, 2, c);
#endif
}
