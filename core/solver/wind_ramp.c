#include "core/solver/wind_ramp.h"

#include <math.h>

// The share of a change that has been made after some steps. It rises from 0 to 1 without a jerk. A push
// costs as much as a step, so a long rise is taken in stairs, which are too low to be heard.
static double ramp(const txf_setup *setup, int64_t step) {
    enum { STAIRS = 256 };
    step -= step % txf_max(setup->ramp_steps / STAIRS, 1);
    return step >= setup->ramp_steps ? 1 : 0.5 - 0.5 * cos(M_PI * (double)step / setup->ramp_steps);
}

txf_wind_offset txf_wind_offset_at(const txf_setup *setup, int64_t step) {
    txf_wind_offset from = setup->shift.from, to = setup->shift.to;
    double share = ramp(setup, step - setup->shift.step);
    return (txf_wind_offset){from.more + share * (to.more - from.more),
                             from.radians + share * (to.radians - from.radians)};
}

void txf_wind_at(const txf_setup *setup, int64_t step, double wind[2]) {
    txf_wind_offset veer = txf_wind_offset_at(setup, step);
    double size = ramp(setup, step) * (1 + veer.more), along = size * cos(veer.radians),
           left = size * sin(veer.radians);
    wind[0] = along * setup->heading[0] - left * setup->heading[1];
    wind[1] = along * setup->heading[1] + left * setup->heading[0];
}
