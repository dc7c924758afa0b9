// From values to colours, with round limits and ticks.
#pragma once

#include "core/plot/canvas.h"

enum { TXF_PALETTE_STOPS = 9 };

typedef struct txf_scale {
    const uint32_t *palette;
    bool logarithmic;
    double bottom, top; // the values at the ends of the palette
    int intervals;      // between ticks
    const char *unit;
    double per_unit; // SI in one of them
} txf_scale;

// Scales that reach a little past the greatest value.
txf_scale txf_scale_for_speed(double greatest);
txf_scale txf_scale_for_height(double greatest);
txf_scale txf_scale_for_concentration(double greatest);
txf_scale txf_scale_for_dosage(double greatest);

// The same for any quantity, from a least value that may be negative.
txf_scale txf_scale_between(double least, double greatest, const char *unit);

// With other ends, and for a logarithmic one with colours that shine on a dark ground.
txf_scale txf_scale_narrowed(txf_scale scale, double bottom, double top);
txf_scale txf_scale_at_night(txf_scale scale);

// An upright bar with its ticks and its unit, in a box of pixels. `size` is that of the letters.
void txf_scale_draw(const txf_scale *scale, txf_canvas *canvas, int x, int y, int height, int size,
                    txf_colour ink);

// Where a value lies on the scale, from 0 to 1.
double txf_scale_place(const txf_scale *scale, double value);
txf_colour txf_scale_colour(const txf_scale *scale, double place);

// The largest of 1, 2 or 5 times a power of ten that is no more than `limit`.
double txf_round_number(double limit);
