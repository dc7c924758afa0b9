// Kernel: gathers the cells around the probes into a small field, with one slice for each sample in time. The
// cells' coordinates come from another field: a dependent texture read.
// Switches: MOMENTS TRACER
#include "core/kernels/stats/observe.h"

#define PARAMETERS Sampling
#define TAPS INPUT_2 // one slice, with the x, y and z of a cell to read

FN int tap(Cell cell, int axis) { return INT(load(cell, TAPS, axis, 0, 0, -cell.z)); }

FN void kernel(Cell cell, Sampling s) {
    int dx = tap(cell, 0) - cell.x, dy = tap(cell, 1) - cell.y, dz = tap(cell, 2) - cell.z;
    store_observed(cell, observe(cell, dx, dy, dz, s));
}
