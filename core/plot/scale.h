// Colour maps, with round limits and ticks.
#pragma once

#include "core/plot/canvas.h"

enum { TXF_PALETTE_STOPS = 9 };

typedef struct txf_scale {
    const uint32_t *palette;
    bool logarithmic;
    double bottom, top; // the values at the ends of the palette
    int intervals;      // between ticks
    const char *unit;
    double per_unit; // the unit's value in SI
} txf_scale;

// Scales that reach a little past `max`.
txf_scale txf_scale_for_speed(double max);
txf_scale txf_scale_for_height(double max);
txf_scale txf_scale_for_concentration(double max);
txf_scale txf_scale_for_dosage(double max);

// The same for any quantity. `min` may be negative.
txf_scale txf_scale_between(double min, double max, const char *unit);

// The scale with other limits; and with a palette for a dark background, if it is logarithmic.
txf_scale txf_scale_narrowed(txf_scale scale, double bottom, double top);
txf_scale txf_scale_on_dark(txf_scale scale);

// A vertical colour bar with its ticks and its unit, in a box of pixels. `size` is the font size.
void txf_scale_draw(const txf_scale *scale, txf_canvas *canvas, int x, int y, int height, int size,
                    txf_colour ink);

// The value at a tick, in the scale's unit. They count from 0 at the bottom.
double txf_scale_tick(const txf_scale *scale, int tick);

// Where a value lies on the scale, from 0 to 1.
double txf_scale_normalise(const txf_scale *scale, double value);
txf_colour txf_scale_colour(const txf_scale *scale, double place);

// The largest of 1, 2 or 5 times a power of ten that is no more than `limit`.
double txf_round_number(double limit);
