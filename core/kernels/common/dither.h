// Stochastic rounding (dither) to fp16. Rounding to nearest would lose every change under half a unit in the
// last place, and a slow flow is made of such changes; unbiased random rounding keeps them on average.
// The back ends' stores use this, and define nearest_multiple.
#pragma once

// Random fractions from the host, new each step: multiples of 2^-10, and a phase halfway between multiples of
// 2^-12. So every sum below is exact in fp32, on an axis of up to 16,384 cells, and no noise is a tie.
STRUCT(Dither) { float x, y, z, phase; };

FN float fraction(float value) { return value - floor(value); }

// Uniform in (0, 1), and independent between any two cells or steps: Carter and Wegman's universal hash.
FN float noise_at(int x, int y, int z, Dither d) {
    return fraction(fraction(d.x * FLOAT(x)) + fraction(d.y * FLOAT(y)) + fraction(d.z * FLOAT(z)) + d.phase);
}

// In (-1/2, 1/2). Steps of the golden ratio spread a cell's channels evenly, so their errors tend to cancel.
FN float noise_for(float noise, int channel) {
    float shifted = noise + (fraction(FLOAT(channel) * (633.0f / 1024.0f)) - 0.5f);
    return shifted > 0.5f ? shifted - 1.0f : shifted;
}

// One of the two fp16 numbers around the value; with no noise, the nearer. An fp16 number is unchanged.
FN float as_half(float value, float noise) {
    float binade = max(power_below(value), 1.0f / 16384.0f); // subnormals are evenly spaced
    return nearest_multiple(value + binade * (noise * (1.0f / 1024.0f)), binade, 1.0f / 1024.0f);
}
