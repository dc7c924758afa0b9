// Kernel: the kind of each cell and ghost, from the voxels and the faces of the domain.
#include "core/kernels/lbm/d3q19.h"
#include "core/kernels/lbm/ghost_cell.h"

#define PARAMETERS Boundaries
#define VOXELS INPUT_0 // 1 in a solid, else 0, with two layers of ghosts

// The kind, with NEAR_WALL still counted as FLUID. A solid that touches a face goes on beyond it.
FN float plain_kind(Cell cell, Boundaries faces, int dx, int dy, int dz) {
    Cell there = cell;
    there.x += dx;
    there.y += dy;
    there.z += dz;
    Beyond b = beyond_faces(there, faces);
    if (load(cell, VOXELS, 0, dx + b.dx, dy + b.dy, dz + b.dz) > 0.0f) return SOLID;
    // At an edge the lower kind wins: a wall over an inflow, that over an outflow, and that over slip.
    float kind = b.x;
    if (kind == FLUID || (b.y != FLUID && b.y < kind)) kind = b.y;
    if (kind == FLUID || (b.z != FLUID && b.z < kind)) kind = b.z;
    return kind;
}

FN void kernel(Cell cell, Boundaries faces) {
    float kind = plain_kind(cell, faces, 0, 0, 0);
    if (kind == FLUID) {
#define LOOK(i, opposite, cx, cy, cz) kind = plain_kind(cell, faces, cx, cy, cz) == SOLID ? NEAR_WALL : kind
        EACH_LINK(LOOK);
    }
    store(cell, 0, kind);
}
