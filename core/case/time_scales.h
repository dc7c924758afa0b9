// Time scales of the wind and the plume in seconds, estimated from the case alone. It must have a wind.
#pragma once

#include "core/case/case.h"

// Whether a turbulent wind enters through a side. The estimates and the guidelines are meant for that.
bool txf_has_turbulent_inflow(const txf_case *c);

// The flow-through time to the end of the finest level, at the speed of the wind at half the domain's height.
double txf_crossing_time(const txf_case *c);

// For the wind to rise from rest, and then to carry its gusts that far near the ground.
double txf_spin_up_time(const txf_case *c);

// When a continuous release starts, and when the wind has carried it to the outflow boundary.
typedef struct txf_onset {
    double start, crossed;
} txf_onset;

// The latest of both over all the sources and steering, with travel times multiplied by `slowness`. Zeros if
// nothing lasts until `end`.
txf_onset txf_last_onset(const txf_case *c, double end, double slowness);

// When the last finite release has left the domain; 0 if there is none.
double txf_clearing_time(const txf_case *c);

// The shortest averaging time that can be trusted, around buildings whose shorter side has that length.
double txf_min_averaging_time(const txf_case *c, double building);

// An averaging time that gives converged means.
double txf_auto_averaging_time(const txf_case *c);
