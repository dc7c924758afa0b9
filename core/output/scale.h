// From values to colours, with round limits and ticks.
#pragma once

#include "core/output/canvas.h"

enum { TXF_PALETTE_STOPS = 9 };

typedef struct txf_scale {
    const uint32_t *palette;
    bool logarithmic;
    double top;       // the value at the end of the palette
    int intervals;    // between ticks; decades, if logarithmic
    const char *unit; // in Latin-1
    double per_unit;  // SI in one of them
} txf_scale;

// Scales that reach a little past the greatest value.
txf_scale txf_scale_for_speed(double greatest);
txf_scale txf_scale_for_height(double greatest);
txf_scale txf_scale_for_concentration(double greatest);

// Where a value lies on the scale, from 0 to 1.
double txf_scale_place(const txf_scale *scale, double value);
txf_colour txf_scale_colour(const txf_scale *scale, double place);

// The value at a tick, counted from 0, in the scale's unit.
double txf_scale_tick(const txf_scale *scale, int tick);

// The largest of 1, 2 or 5 times a power of ten that is no more than `limit`.
double txf_round_number(double limit);
