// How much of a polygon others cover, seen from above.
#pragma once

#include "core/gis/features.h"

// Some rings of a list of features.
typedef struct txf_outline {
    txf_bounds bounds;
    int first, end;
} txf_outline;

// The share of its area, measured along evenly spaced lines.
double txf_covered_share(const txf_features *features, const txf_outline *outline, const txf_outline *others,
                         size_t count, txf_error *error);

// Adds up the area of each source's features, with no overlap counted twice.
bool txf_measure_areas(const txf_features *features, txf_error *error);
