// Colours, with red, green and blue from 0 to 255.
#pragma once

#include <stdint.h>

typedef struct txf_colour {
    double rgb[3];
} txf_colour;

static inline txf_colour txf_colour_hex(uint32_t hex) {
    return (txf_colour){{hex >> 16 & 255, hex >> 8 & 255, hex & 255}};
}

static inline txf_colour txf_colour_mix(txf_colour a, txf_colour b, double t) {
    for (int i = 0; i < 3; i++) a.rgb[i] += t * (b.rgb[i] - a.rgb[i]);
    return a;
}
