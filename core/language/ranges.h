// Interval analysis of ints, which shows where no run-time check is needed, and how often loops turn.
#pragma once

#include "core/language/compiler.h"

// Call it after txf_check_effects.
void txf_find_ranges(txf_compiler *c);

static inline bool txf_range_within(txf_range range, double lo, double hi) {
    return range.lo >= lo && range.hi <= hi;
}
