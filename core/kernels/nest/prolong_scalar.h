// Kernel: a scalar's prolongation to the finer level, along the limited slopes of the cell that holds each.
// Switches: SIGNED
#include "core/kernels/nest/source_cube.h"

#define PARAMETERS LevelTransfer
#define CONCENTRATION INPUT_0 // on the coarser level

#include "core/kernels/scalar/slope.h"

FN void kernel(Cell cell, LevelTransfer t) {
    Cube c = source_cube(cell, t);
    int x = c.dx + INT(c.at.x > 0.0f), y = c.dy + INT(c.at.y > 0.0f), z = c.dz + INT(c.at.z > 0.0f);
    store(cell, 0,
          in_range(concentration(cell, x, y, z) - 2.0f * inner(c.at, half_slopes_at(cell, x, y, z))));
}
