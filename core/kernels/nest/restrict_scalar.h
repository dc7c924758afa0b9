// Kernel: a scalar's restriction to the coarser level: the mean of the eight cells that each cell holds.
#include "core/kernels/nest/source_cube.h"

#define PARAMETERS LevelTransfer
#define FINE INPUT_0

FN float layer_sum(Cell cell, int x, int y, int z) {
    return (load(cell, FINE, 0, x, y, z) + load(cell, FINE, 0, x + 1, y, z)) +
           (load(cell, FINE, 0, x, y + 1, z) + load(cell, FINE, 0, x + 1, y + 1, z));
}

FN void kernel(Cell cell, LevelTransfer t) {
    Cube c = source_cube(cell, t);
    store(cell, 0, 0.125f * (layer_sum(cell, c.dx, c.dy, c.dz) + layer_sum(cell, c.dx, c.dy, c.dz + 1)));
}
