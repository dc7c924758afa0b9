// Kernel: the ghosts of a user's field beyond the faces of its lattice.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Border
#define FIELD INPUT_0

FN int way_back(int position, float cells) {
    return cells == 0.0f            ? 0
           : position < 0           ? -position
           : position >= INT(cells) ? INT(cells) - 1 - position
                                    : 0;
}

FN float at_face(int way, float low, float high) { return way > 0 ? low : way < 0 ? high : 0.0f; }

FN void kernel(Cell cell, Border b) {
    int dx = way_back(cell.x, b.cells_x), dy = way_back(cell.y, b.cells_y), dz = way_back(cell.z, b.cells_z);
    bool by_x = at_face(dx, b.x_min_fixed, b.x_max_fixed) > 0.0f;
    bool by_y = at_face(dy, b.y_min_fixed, b.y_max_fixed) > 0.0f;
    bool fixed_value = by_x || by_y || at_face(dz, b.z_min_fixed, b.z_max_fixed) > 0.0f;
    float value = by_x   ? at_face(dx, b.x_min, b.x_max)
                  : by_y ? at_face(dy, b.y_min, b.y_max)
                         : at_face(dz, b.z_min, b.z_max);
#define FILL(i) store(cell, i, fixed_value ? value : load(cell, FIELD, i, dx, dy, dz))
    EACH_OUTPUT(FILL);
}
