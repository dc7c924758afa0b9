// Kernel: the cell flags, ghost cells included, from the voxels and the domain's boundary conditions.
#include "core/kernels/lbm/d3q19.h"
#include "core/kernels/lbm/ghost_cell.h"

#define PARAMETERS Boundaries
#define VOXELS INPUT_0 // 1 in a solid, else 0, with two layers of ghosts

// The flag, with NEAR_WALL still counted as FLUID. A solid that touches a boundary continues beyond it.
FN float base_flag(Cell cell, Boundaries bc, int dx, int dy, int dz) {
    Cell there = cell;
    there.x += dx;
    there.y += dy;
    there.z += dz;
    Ghost b = locate_ghost(there, bc);
    if (load(cell, VOXELS, 0, dx + b.dx, dy + b.dy, dz + b.dz) > 0.0f) return SOLID;
    // At an edge the lower flag takes precedence: wall, then inflow, then outflow, then slip.
    float flag = b.x;
    if (flag == FLUID || (b.y != FLUID && b.y < flag)) flag = b.y;
    if (flag == FLUID || (b.z != FLUID && b.z < flag)) flag = b.z;
    return flag;
}

FN void kernel(Cell cell, Boundaries bc) {
    float flag = base_flag(cell, bc, 0, 0, 0);
    if (flag == FLUID) {
#define LOOK(i, opposite, cx, cy, cz) flag = base_flag(cell, bc, cx, cy, cz) == SOLID ? NEAR_WALL : flag
        EACH_LINK(LOOK);
    }
    store(cell, 0, flag);
}
