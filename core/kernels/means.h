// Kernel: takes one more sample into the time means. It keeps running means and not sums, whose growth would
// swallow later samples, and the variance by Welford's update.
// Switches: MOMENTS TRACER
#include "core/kernels/observe.h"
#include "core/kernels/sum.h"

#define PARAMETERS Observer
#define MEANS INPUT_2

FN float so_far(Cell cell, int channel) { return load(cell, MEANS, channel, 0, 0, 0); }

FN float updated(Cell cell, int channel, Observer observer, float value) {
    return long_sum(so_far(cell, channel), observer.weight * (value - so_far(cell, channel)), observer.noise);
}

FN void kernel(Cell cell, Observer observer) {
    Seen now = observe(cell, 0, 0, 0, observer), mean;
    Vector before =
        vector(so_far(cell, SEEN_VELOCITY), so_far(cell, SEEN_VELOCITY + 1), so_far(cell, SEEN_VELOCITY + 2));
    Vector gust = plus(now.velocity, -1.0f, before);
    mean.r = updated(cell, SEEN_DENSITY, observer, now.r);
    mean.c = updated(cell, SEEN_CONCENTRATION, observer, now.c);
    mean.velocity.x = updated(cell, SEEN_VELOCITY, observer, now.velocity.x);
    mean.velocity.y = updated(cell, SEEN_VELOCITY + 1, observer, now.velocity.y);
    mean.velocity.z = updated(cell, SEEN_VELOCITY + 2, observer, now.velocity.z);
    float speed = updated(cell, SEEN_SPEED, observer, square_root(inner(now.velocity, now.velocity)));
    float energy = updated(cell, SEEN_ENERGY, observer, 0.5f * (1.0f - observer.weight) * inner(gust, gust));
    store_seen(cell, mean);
    store(cell, SEEN_SPEED, speed);
    store(cell, SEEN_ENERGY, energy);
}
