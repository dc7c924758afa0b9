// Kernel: takes one more sample into the time means. It keeps running means and not sums, whose growth would
// swallow later samples, and the variance by Welford's update.
// Switches: MOMENTS TRACER
#include "core/kernels/observe.h"

#define PARAMETERS Observer
#define MEANS INPUT_2

FN float so_far(Cell cell, int channel) { return load(cell, MEANS, channel, 0, 0, 0); }

FN float updated(Cell cell, int channel, float weight, float value) {
    return so_far(cell, channel) + weight * (value - so_far(cell, channel));
}

FN void kernel(Cell cell, Observer observer) {
    float w = observer.weight;
    Seen now = observe(cell, 0, 0, 0, observer), mean;
    Vector before =
        vector(so_far(cell, SEEN_VELOCITY), so_far(cell, SEEN_VELOCITY + 1), so_far(cell, SEEN_VELOCITY + 2));
    Vector gust = plus(now.velocity, -1.0f, before);
    mean.r = updated(cell, SEEN_DENSITY, w, now.r);
    mean.c = updated(cell, SEEN_CONCENTRATION, w, now.c);
    mean.velocity = plus(before, w, gust);
    float speed = updated(cell, SEEN_SPEED, w, square_root(inner(now.velocity, now.velocity)));
    float energy = updated(cell, SEEN_ENERGY, w, 0.5f * (1.0f - w) * inner(gust, gust));
    store_seen(cell, mean);
    store(cell, SEEN_SPEED, speed);
    store(cell, SEEN_ENERGY, energy);
}
