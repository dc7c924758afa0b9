// Long sums in fp32 by stochastic rounding. A float loses every addend under half a unit in its last place,
// so a mean over a million steps would stall. Noise of that size makes the rounding unbiased.
#pragma once

// `noise` is in (-1/2, 1/2), and differs for each addend.
FN float long_sum(float sum, float addend, float noise) {
    // The max only stops a GLSL compiler from reassociating the additions.
    return sum + max(addend + noise * (1.0f / 8388608.0f) * power_below(sum), -1e38f);
}
