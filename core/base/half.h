// IEEE 754 half-precision numbers, for which C11 has no type: a sign, 5 bits of exponent and 10 of fraction.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// The nearest half. Beyond the largest it is infinite.
static inline uint16_t txf_half_from(float value) {
    unsigned sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (!(size < 65520)) return (uint16_t)(sign | (isnan(size) ? 0x7e00 : 0x7c00));
    if (size < 0x1p-14F) return (uint16_t)(sign | (unsigned)rintf(size * 0x1p24F));
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits += 0xfff + (bits >> 13 & 1); // a tie goes to the even one
    return (uint16_t)(sign | ((bits >> 13) - ((127 - 15) << 10)));
}

static inline float txf_half_value(uint16_t half) {
    uint32_t rest = half & 0x7fffU, bits = (rest + ((rest < 0x7c00 ? 127U - 15 : 255U - 31) << 10)) << 13;
    float size;
    memcpy(&size, &bits, sizeof size);
    if (rest < 0x400) size = (float)rest * 0x1p-24F;
    return half & 0x8000 ? -size : size;
}
