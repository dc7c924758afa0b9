// Kernel: adds a source's tracer to the fluid cells in it.
#include "core/kernels/spread.h"

#define PARAMETERS Release
#define CONCENTRATION INPUT_0
#define KINDS INPUT_1
#define GROUND INPUT_2 // one slice, with the cells of terrain in each column

FN void kernel(Cell cell, Release r) {
    int ground = INT(load(cell, GROUND, 0, 0, 0, -cell.z));
    float added = r.amount * weight_in(r, cell.x, cell.y, cell.z - ground);
    store(cell, 0,
          load(cell, CONCENTRATION, 0, 0, 0, 0) + (load(cell, KINDS, 0, 0, 0, 0) == SOLID ? 0.0f : added));
}
