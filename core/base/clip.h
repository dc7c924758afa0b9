// Clipping segments and polygons to axis-aligned bounds.
#pragma once

#include "core/base/vector.h"

// The parameter range, within [0, 1], of the part of a segment inside the bounds. False if there is none.
bool txf_clip_segment(const double from[3], const double to[3], const txf_bounds *bounds, double range[2]);

// The fraction of a convex quadrilateral's area that lies within the bounds, in plan view.
double txf_clip_area_fraction(double corners[4][2], const txf_bounds *bounds);
