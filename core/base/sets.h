// Union-find on the numbers from 0. An array gives each number's parent, which at first is itself.
#pragma once

#include <stdint.h>

// The smallest number of the set.
static inline uint32_t txf_set_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

static inline void txf_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = txf_set_root(parents, a);
    b = txf_set_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
