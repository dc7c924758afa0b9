// Hashes and seeded random numbers, the same on every machine.
#pragma once

#include <stdint.h>

// The SplitMix64 step: every bit of the result depends on every bit of the value.
static inline uint64_t txf_mix(uint64_t value) {
    value += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

// The next number in [0, 1) of the sequence that `state` stands in. Any seed will do.
static inline double txf_random(uint64_t *state) {
    *state = txf_mix(*state);
    return (double)(*state >> 11) * 0x1p-53;
}
