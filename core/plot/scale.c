#include "core/plot/scale.h"

#include <math.h>

// Stops from viridis, by Stéfan van der Walt and Nathaniel Smith (CC0).
static const uint32_t VIRIDIS[TXF_PALETTE_STOPS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                                    0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};

// From the colour of clean air, through yellow and red, always darker.
static const uint32_t CONCENTRATION[TXF_PALETTE_STOPS] = {0xf4f4f0, 0xfbe9a0, 0xfcc55a, 0xf79a2c, 0xe9652e,
                                                          0xc83c48, 0x962560, 0x5f1468, 0x250c48};

// Stops from inferno, by the same authors, without its black end.
static const uint32_t INFERNO[TXF_PALETTE_STOPS] = {0x420a68, 0x6a176e, 0x932667, 0xbc3754, 0xdd513a,
                                                    0xf37819, 0xfca50a, 0xf6d746, 0xfcffa4};

double txf_round_number(double limit) {
    double power = pow(10, floor(log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

txf_scale txf_scale_between(double min, double max, const char *unit) {
    if (max - min < 1e-12) max = min + 1;
    double step = txf_round_number((max - min) / 4), first = floor(min / step), last = ceil(max / step);
    return (txf_scale){VIRIDIS, false, first * step, last * step, (int)(last - first), unit, .per_unit = 1};
}

txf_scale txf_scale_for_speed(double max) { return txf_scale_between(0, max, "m/s"); }

txf_scale txf_scale_for_height(double max) { return txf_scale_between(0, max, "m"); }

enum { MASS_UNITS = 5, DECADES = 5 };

static txf_scale logarithmic_scale(double max, const char *const units[MASS_UNITS]) {
    int decade = max > 0 ? (int)ceil(log10(max)) : -3, unit = 0;
    while (unit + 1 < MASS_UNITS && decade + 3 * unit < 2) unit++;
    double bottom = pow(10, decade - DECADES), top = pow(10, decade);
    return (txf_scale){CONCENTRATION, true, bottom, top, DECADES, units[unit], .per_unit = pow(1000, -unit)};
}

txf_scale txf_scale_for_concentration(double max) {
    static const char *const units[] = {"kg/m³", "g/m³", "mg/m³", "µg/m³", "ng/m³"};
    return logarithmic_scale(max, units);
}

txf_scale txf_scale_for_dosage(double max) {
    static const char *const units[] = {"kg s/m³", "g s/m³", "mg s/m³", "µg s/m³", "ng s/m³"};
    return logarithmic_scale(max, units);
}

txf_scale txf_scale_narrowed(txf_scale scale, double bottom, double top) {
    scale.bottom = bottom;
    scale.top = top;
    scale.intervals = scale.logarithmic ? (int)fmin(fmax(round(log10(top / bottom)), 1), 12) : 4;
    return scale;
}

txf_scale txf_scale_on_dark(txf_scale scale) {
    if (scale.logarithmic) scale.palette = INFERNO;
    return scale;
}

double txf_scale_normalise(const txf_scale *scale, double value) {
    double place = scale->logarithmic ? log(value / scale->bottom) / log(scale->top / scale->bottom)
                                      : (value - scale->bottom) / (scale->top - scale->bottom);
    return fmin(fmax(place, 0), 1);
}

txf_colour txf_scale_colour(const txf_scale *scale, double place) {
    double stop = place * (TXF_PALETTE_STOPS - 1);
    int below = (int)fmin(stop, TXF_PALETTE_STOPS - 2);
    return txf_colour_mix(txf_colour_hex(scale->palette[below]), txf_colour_hex(scale->palette[below + 1]),
                          stop - below);
}

double txf_scale_tick(const txf_scale *scale, int tick) {
    double place = (double)tick / scale->intervals, lo = scale->bottom, hi = scale->top;
    double value = scale->logarithmic ? lo * pow(hi / lo, place) : lo + place * (hi - lo);
    return !scale->logarithmic && fabs(value) < 1e-9 * (hi - lo) ? 0 : value / scale->per_unit;
}

void txf_scale_draw(const txf_scale *scale, txf_canvas *canvas, int x, int y, int height, int size,
                    txf_colour ink) {
    const int width = size, top = y + 2 * size, length = height - 2 * size;
    txf_canvas_text(canvas, x, y + 0.5 * size, size, TXF_LEFT, ink, "%s", scale->unit);
    for (int row = 0; row < length; row++)
        txf_canvas_rectangle(canvas, x, top + row, width, 1,
                             txf_scale_colour(scale, 1 - (row + 0.5) / length));
    for (int tick = 0; tick <= scale->intervals; tick++) {
        int row = top + (length - 1) * (scale->intervals - tick) / scale->intervals;
        txf_canvas_rectangle(canvas, x + width, row, size / 3, 1, ink);
        txf_canvas_text(canvas, x + width + 0.6 * size, row, size, TXF_LEFT, ink, "%.5g",
                        txf_scale_tick(scale, tick));
    }
}
