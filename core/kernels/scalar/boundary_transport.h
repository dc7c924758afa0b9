// Kernel: the transport field in the ghost cells of a lower open boundary, which hold the flux through it.
// The flow there is smooth, so the mean momentum will do, less the share of the links that end in a wall.
// Switches: MOMENTS
#include "core/kernels/lbm/state.h"

#define PARAMETERS Vector // the inward normal, times the scalars' time step

FN void kernel(Cell cell, Vector normal) {
    int x = INT(normal.x > 0.0f), y = INT(normal.y > 0.0f), z = INT(normal.z > 0.0f);
    Moments ghost = load_moments(cell, 0, 0, 0), inside = load_moments(cell, x, y, z);
    // Turning the normal's components gives the two axes along the boundary. A wall there blocks a sixth of
    // the flux.
    float walls = FLOAT(solid_at(cell, y, z, x)) + FLOAT(solid_at(cell, -y, -z, -x)) +
                  FLOAT(solid_at(cell, z, x, y)) + FLOAT(solid_at(cell, -z, -x, -y));
    float share = solid_at(cell, 0, 0, 0) ? 0.0f : 0.5f * (1.0f - walls * (1.0f / 6.0f));
    store(cell, 0, share * normal.x * (ghost.x + inside.x));
    store(cell, 1, share * normal.y * (ghost.y + inside.y));
    store(cell, 2, share * normal.z * (ghost.z + inside.z));
    store(cell, 3, 0.0f);
}
