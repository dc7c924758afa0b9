// Kernel: takes one more sample into the time means. It keeps running means and not sums, whose growth would
// swallow later samples, and the variance by Welford's update.
// Switches: MOMENTS TRACER
#include "core/kernels/common/sum.h"
#include "core/kernels/stats/observe.h"

#define PARAMETERS Sampling
#define MEANS INPUT_2

FN float so_far(Cell cell, int channel) { return load(cell, MEANS, channel, 0, 0, 0); }

FN float updated(Cell cell, int channel, Sampling sampling, float value) {
    return long_sum(so_far(cell, channel), sampling.weight * (value - so_far(cell, channel)), sampling.noise);
}

FN void kernel(Cell cell, Sampling sampling) {
    Seen now = observe(cell, 0, 0, 0, sampling), mean;
    Vector before = vector(so_far(cell, OBSERVED_VELOCITY), so_far(cell, OBSERVED_VELOCITY + 1),
                           so_far(cell, OBSERVED_VELOCITY + 2));
    Vector gust = plus(now.velocity, -1.0f, before);
    mean.r = updated(cell, OBSERVED_DENSITY, sampling, now.r);
    mean.c = updated(cell, OBSERVED_CONCENTRATION, sampling, now.c);
    mean.velocity.x = updated(cell, OBSERVED_VELOCITY, sampling, now.velocity.x);
    mean.velocity.y = updated(cell, OBSERVED_VELOCITY + 1, sampling, now.velocity.y);
    mean.velocity.z = updated(cell, OBSERVED_VELOCITY + 2, sampling, now.velocity.z);
    float speed = updated(cell, OBSERVED_SPEED, sampling, sqrt(inner(now.velocity, now.velocity)));
    float energy =
        updated(cell, OBSERVED_ENERGY, sampling, 0.5f * (1.0f - sampling.weight) * inner(gust, gust));
    store_seen(cell, mean);
    store(cell, OBSERVED_SPEED, speed);
    store(cell, OBSERVED_ENERGY, energy);
}
