#include "core/output/scale.h"

#include <math.h>

// Stops from viridis, by Stéfan van der Walt and Nathaniel Smith (CC0).
static const uint32_t SPEED[TXF_PALETTE_STOPS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                                  0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};

// From the colour of clean air, through yellow and red, always darker.
static const uint32_t CONCENTRATION[TXF_PALETTE_STOPS] = {0xf4f4f0, 0xfbe9a0, 0xfcc55a, 0xf79a2c, 0xe9652e,
                                                          0xc83c48, 0x962560, 0x5f1468, 0x250c48};

double txf_round_number(double limit) {
    double power = pow(10, floor(log10(limit)));
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

txf_scale txf_scale_for_speed(double greatest) {
    if (greatest < 1e-12) greatest = 1;
    double step = txf_round_number(greatest / 4);
    int intervals = (int)ceil(greatest / step);
    return (txf_scale){
        .palette = SPEED, .top = intervals * step, .intervals = intervals, .unit = "m/s", .per_unit = 1};
}

txf_scale txf_scale_for_height(double greatest) {
    txf_scale scale = txf_scale_for_speed(greatest);
    scale.unit = "m";
    return scale;
}

txf_scale txf_scale_for_concentration(double greatest) {
    static const char *const units[] = {"kg/m\xb3", "g/m\xb3", "mg/m\xb3", "\xb5g/m\xb3", "ng/m\xb3"};
    int decade = greatest > 0 ? (int)ceil(log10(greatest)) : -3, unit = 0;
    while (unit + 1 < TXF_COUNT(units) && decade + 3 * unit < 2) unit++;
    return (txf_scale){.palette = CONCENTRATION,
                       .logarithmic = true,
                       .top = pow(10, decade),
                       .intervals = 5,
                       .unit = units[unit],
                       .per_unit = pow(1000, -unit)};
}

double txf_scale_place(const txf_scale *scale, double value) {
    double place = scale->logarithmic ? 1 + log10(value / scale->top) / scale->intervals : value / scale->top;
    return fmin(fmax(place, 0), 1);
}

txf_colour txf_scale_colour(const txf_scale *scale, double place) {
    double stop = place * (TXF_PALETTE_STOPS - 1);
    int below = (int)fmin(stop, TXF_PALETTE_STOPS - 2);
    return txf_colour_mix(txf_colour_hex(scale->palette[below]), txf_colour_hex(scale->palette[below + 1]),
                          stop - below);
}

double txf_scale_tick(const txf_scale *scale, int tick) {
    return scale->top / scale->per_unit *
           (scale->logarithmic ? pow(10, tick - scale->intervals) : (double)tick / scale->intervals);
}
