// Sums over a million steps, in floats. A float loses every addend under half its last place, so a long mean
// would stall. Noise of just that size makes it round up or down with the odds that leave the sum right.
#pragma once

// `noise` is in (-1/2, 1/2), and another for each addend.
FN float long_sum(float sum, float addend, float noise) {
    // The max does nothing but keep a GLSL compiler from adding the two to the sum one at a time.
    return sum + max(addend + noise * (1.0f / 8388608.0f) * power_below(sum), -1e38f);
}
