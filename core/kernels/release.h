// Kernel: adds a source's tracer to the fluid cells in it.
#include "core/kernels/spread.h"

#define PARAMETERS Release
#define CONCENTRATION INPUT_0
#define KINDS INPUT_1

FN void kernel(Cell cell, Release r) {
    float added = r.amount * weight_in(r, cell.x, cell.y, cell.z);
    store(cell, 0,
          load(cell, CONCENTRATION, 0, 0, 0, 0) + (load(cell, KINDS, 0, 0, 0, 0) == SOLID ? 0.0f : added));
}
