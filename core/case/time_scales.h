// How long the wind and a plume take to develop, estimated from the case alone. The case has a wind, and
// times are in seconds.
#pragma once

#include "core/case/case.h"

// Whether a turbulent wind enters through a side. The estimates and the guidelines are meant for that.
bool txf_has_turbulent_inflow(const txf_case *c);

// For the wind at half the domain's height to cross it.
double txf_crossing_time(const txf_case *c);

// For the wind to rise from rest, and then to carry its gusts through the domain near the ground.
double txf_spin_up_time(const txf_case *c);

// For the wind to carry tracer from a position out of the domain. The bulk of a plume takes longer.
double txf_travel_time(const txf_case *c, const double position[3]);

// For the wind at a height to pass a length.
double txf_passage_time(const txf_case *c, double length, double height);

// When something begins to be released that goes on to the end, and when the wind has carried it out.
typedef struct txf_onset {
    double start, crossed;
} txf_onset;

// The latest of both over all the sources and steering, with travel times multiplied by `slowness`. Zeros if
// nothing lasts until `end`.
txf_onset txf_last_onset(const txf_case *c, double end, double slowness);

// When the last finite release has left the domain; 0 if there is none.
double txf_clearing_time(const txf_case *c);

// The shortest average that can be trusted, around buildings whose lesser side has that length.
double txf_least_average(const txf_case *c, double building);

// An average that gives settled means.
double txf_ample_average(const txf_case *c);
