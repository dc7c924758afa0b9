// Kernel: gives each cell of a fluid at rest a small velocity at random. Benchmarks start from it, because a
// GPU compresses a texture whose cells are alike, and then seems faster than its memory.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Factor

// In [0, 2048). Floats hold every step exactly, so all back ends get the same.
FN float remainder_of(float whole) { return whole - 2048.0f * floor(whole * (1.0f / 2048.0f)); }

FN float digest(Cell cell, float x, float y, float z) {
    return remainder_of(x * FLOAT(cell.x) + y * FLOAT(cell.y) + z * FLOAT(cell.z));
}

FN float noise_of(float a, float b) { return remainder_of(a * b) * (1.0f / 2048.0f) - 0.5f; }

FN void kernel(Cell cell, Factor gain) {
    float a = digest(cell, 37.0f, 101.0f, 211.0f), b = digest(cell, 229.0f, 53.0f, 149.0f),
          c = digest(cell, 167.0f, 251.0f, 71.0f);
    Vector velocity = scaled(vector(noise_of(a, b), noise_of(b, c), noise_of(c, a)), gain.factor);
    store_state(cell, state_with(boosted(at_rest(), velocity)), false);
}
