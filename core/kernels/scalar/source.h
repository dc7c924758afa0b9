// Kernel: the source term. It adds a source's tracer to the fluid cells in its box.
#include "core/kernels/scalar/source_weights.h"

#define PARAMETERS SourceBox
#define CONCENTRATION INPUT_0
#define FLAGS INPUT_1
#define GROUND INPUT_2 // one slice: the terrain's height in each column, in cells

FN void kernel(Cell cell, SourceBox r) {
    int ground = INT(load(cell, GROUND, 0, 0, 0, -cell.z));
    float added = r.amount * weight_in(r, cell.x, cell.y, cell.z - ground);
    store(cell, 0,
          load(cell, CONCENTRATION, 0, 0, 0, 0) + (load(cell, FLAGS, 0, 0, 0, 0) == SOLID ? 0.0f : added));
}
