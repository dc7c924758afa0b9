// Kernel: adds a point source's tracer to the eight cells around it.
#include "core/kernels/parameters.h"

#define PARAMETERS Release
#define CONCENTRATION INPUT_0

FN void kernel(Cell cell, Release r) {
    bool x = FLOAT(cell.x) > r.x, y = FLOAT(cell.y) > r.y, z = FLOAT(cell.z) > r.z;
    float lower = y ? (x ? r.c110 : r.c010) : (x ? r.c100 : r.c000);
    float upper = y ? (x ? r.c111 : r.c011) : (x ? r.c101 : r.c001);
    store(cell, 0, load(cell, CONCENTRATION, 0, 0, 0, 0) + (z ? upper : lower));
}
