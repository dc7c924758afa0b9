// Kernel: collects the cells around the probes into a small field, which has a slice for each moment in time.
// Where a cell is comes from another field: a dependent texture read.
// Switches: MOMENTS TRACER
#include "core/kernels/stats/observe.h"

#define PARAMETERS Sampling
#define TAPS INPUT_2 // one slice, with the x, y and z of a cell to read

FN int tap(Cell cell, int axis) { return INT(load(cell, TAPS, axis, 0, 0, -cell.z)); }

FN void kernel(Cell cell, Sampling sampling) {
    store_seen(cell,
               observe(cell, tap(cell, 0) - cell.x, tap(cell, 1) - cell.y, tap(cell, 2) - cell.z, sampling));
}
