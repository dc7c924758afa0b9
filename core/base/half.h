// IEEE 754 half-precision numbers, for which C11 has no type: a sign, 5 bits of exponent and 10 of fraction.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// Rounds to the nearest half, and overflows to infinity.
static inline uint16_t txf_half_from(float value) {
    unsigned sign = signbit(value) ? 0x8000 : 0;
    float magnitude = fabsf(value);
    if (!(magnitude < 65520)) return (uint16_t)(sign | (isnan(magnitude) ? 0x7e00 : 0x7c00));
    if (magnitude < 0x1p-14F) return (uint16_t)(sign | (unsigned)rintf(magnitude * 0x1p24F));
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits += 0xfff + (bits >> 13 & 1); // ties round to even
    return (uint16_t)(sign | ((bits >> 13) - ((127 - 15) << 10)));
}

static inline float txf_half_value(uint16_t half) {
    uint32_t rest = half & 0x7fffU, bits = (rest + ((rest < 0x7c00 ? 127U - 15 : 255U - 31) << 10)) << 13;
    float magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    if (rest < 0x400) magnitude = (float)rest * 0x1p-24F;
    return half & 0x8000 ? -magnitude : magnitude;
}
