// Most of a city's air holds no tracer, and the plume's kernels spend nothing on it.
#pragma once

// Whether any tracer is in the cell or can reach it in a step. The includer names the CONCENTRATION.
FN bool near_tracer(Cell cell) {
#define AT(dx, dy, dz) load(cell, CONCENTRATION, 0, dx, dy, dz)
    return AT(0, 0, 0) + AT(1, 0, 0) + AT(-1, 0, 0) + AT(0, 1, 0) + AT(0, -1, 0) + AT(0, 0, 1) +
               AT(0, 0, -1) >
           0.0f;
}
