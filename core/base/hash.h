// Hashes and seeded random numbers, the same on every machine.
#pragma once

#include <stdint.h>
#include <string.h>

#include "core/base/box.h"

// The SplitMix64 step: every bit of the result depends on every bit of the value.
static inline uint64_t txf_mix(uint64_t value) {
    value += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

// The next uniform random number in [0, 1). Any seed will do.
static inline double txf_random(uint64_t *state) {
    *state = txf_mix(*state);
    return (double)(*state >> 11) * 0x1p-53;
}

static inline uint64_t txf_hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = size;
    // The analyzer knows only the first byte of a number.
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
    for (size_t i = 0; i < size; i++) hash = txf_mix(hash ^ ((const uint8_t *)bytes)[i]);
    return hash;
}

// One value's term of a field hash. The terms are summed, so the domain decomposition does not matter.
static inline uint64_t txf_hash_term(uint64_t cell_hash, uint32_t channel, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return txf_mix(cell_hash ^ ((uint64_t)channel << 32 | bits));
}

// Sums those terms over a box. Channels are numbered from `first`, and cells by their index in `whole`.
static inline uint64_t txf_hash_cells(txf_box whole, txf_box box, int first, int channels,
                                      const float *data) {
    uint64_t sum = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum) if (txf_box_cells(box) >= 1 << 15)
    for (int z = box.lo[2]; z < box.hi[2]; z++)
        for (int y = box.lo[1]; y < box.hi[1]; y++) {
            const int start[3] = {box.lo[0], y, z};
            const float *next = data + txf_box_index(box, start) * (size_t)channels;
            for (int x = 0; x < txf_box_size(box, 0); x++) {
                uint64_t cell_hash = txf_mix(txf_box_index(whole, start) + (size_t)x);
                for (int i = first; i < first + channels; i++)
                    sum += txf_hash_term(cell_hash, (uint32_t)i, *next++);
            }
        }
    return sum;
}
