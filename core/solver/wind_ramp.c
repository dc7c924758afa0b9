#include "core/solver/wind_ramp.h"

#include <math.h>

// A raised-cosine ramp from 0 to 1. Applying an increment costs as much as a step, so a long ramp is
// quantised into increments that are too small to excite sound.
static double ramp(const txf_setup *setup, int64_t step) {
    enum { INCREMENTS = 256 };
    if (step < 0) step = 0;
    step -= step % txf_max(setup->ramp_steps / INCREMENTS, 1);
    return step >= setup->ramp_steps ? 1 : 0.5 - 0.5 * cos(M_PI * (double)step / setup->ramp_steps);
}

txf_wind_offset txf_wind_offset_at(const txf_setup *setup, int64_t step) {
    txf_wind_offset from = setup->shift.from, to = setup->shift.to;
    double share = ramp(setup, step - setup->shift.step);
    return (txf_wind_offset){from.speed_change + share * (to.speed_change - from.speed_change),
                             from.radians + share * (to.radians - from.radians)};
}

static void add_half_of_wind(const txf_setup *setup, int64_t step, double wind[2]) {
    for (; setup->coarser; setup = setup->coarser) step /= 2; // all levels change at the same moments

    txf_wind_offset offset = txf_wind_offset_at(setup, step);
    double size = 0.5 * ramp(setup, step) * (1 + offset.speed_change);
    double along = size * cos(offset.radians), left = size * sin(offset.radians);
    wind[0] += along * setup->heading[0] - left * setup->heading[1];
    wind[1] += along * setup->heading[1] + left * setup->heading[0];
}

// Each increment is split between two steps. Momentum that changes sign with every cell and step is never
// damped, and increments that all fell on even steps would build it up to the wind's speed in a narrow gap.
void txf_wind_at(const txf_setup *setup, int64_t step, double wind[2]) {
    wind[0] = wind[1] = 0;
    add_half_of_wind(setup, step, wind);
    add_half_of_wind(setup, step - 1, wind);
}
