// Kernel: a fluid at rest with small random velocities. Benchmarks start from it, because a GPU compresses a
// uniform texture, and then seems to exceed its memory bandwidth.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Factor

// Modulo 2048. Every intermediate is exact in fp32, so all back ends agree.
FN float modulo(float whole) { return whole - 2048.0f * floor(whole * (1.0f / 2048.0f)); }

FN float cell_hash(Cell cell, float x, float y, float z) {
    return modulo(x * FLOAT(cell.x) + y * FLOAT(cell.y) + z * FLOAT(cell.z));
}

FN float noise_of(float a, float b) { return modulo(a * b) * (1.0f / 2048.0f) - 0.5f; }

FN void kernel(Cell cell, Factor gain) {
    float a = cell_hash(cell, 37.0f, 101.0f, 211.0f), b = cell_hash(cell, 229.0f, 53.0f, 149.0f),
          c = cell_hash(cell, 167.0f, 251.0f, 71.0f);
    Vector velocity = scaled(vector(noise_of(a, b), noise_of(b, c), noise_of(c, a)), gain.factor);
    store_state(cell, state_with(boosted(at_rest(), velocity)), false);
}
