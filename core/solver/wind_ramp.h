// The wind over time: its ramp from rest, and the changes that steering makes.
#pragma once

#include "core/solver/setup.h"

// At a step during or after the setup's shift.
txf_wind_offset txf_wind_offset_at(const txf_setup *setup, int64_t step);

// Its velocity, as a multiple of its profile.
void txf_wind_at(const txf_setup *setup, int64_t step, double wind[2]);
