// Clipping segments and polygons to bounds along the axes.
#pragma once

#include "core/base/vector.h"

// The part of a segment that lies within the bounds, as shares of the way along it. False if there is none.
bool txf_clip_segment(const double from[3], const double to[3], const txf_bounds *bounds, double range[2]);

// The share of a convex quadrilateral's area that lies within the bounds, seen from above.
double txf_share_within(double corners[4][2], const txf_bounds *bounds);
