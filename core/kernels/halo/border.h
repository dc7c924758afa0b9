// Kernel: a user field's boundary conditions. Ghost cells get a fixed value (Dirichlet) or zero gradient.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Border
#define FIELD INPUT_0

FN int inward(int position, float cells) {
    if (cells == 0.0f) return 0;
    return position < 0 ? -position : position >= INT(cells) ? INT(cells) - 1 - position : 0;
}

FN float at_face(int offset, float low, float high) { return offset > 0 ? low : offset < 0 ? high : 0.0f; }

FN void kernel(Cell cell, Border b) {
    int dx = inward(cell.x, b.cells_x), dy = inward(cell.y, b.cells_y), dz = inward(cell.z, b.cells_z);
    bool by_x = at_face(dx, b.x_min_fixed, b.x_max_fixed) > 0.0f;
    bool by_y = at_face(dy, b.y_min_fixed, b.y_max_fixed) > 0.0f;
    bool fixed_value = by_x || by_y || at_face(dz, b.z_min_fixed, b.z_max_fixed) > 0.0f;
    float value = by_x   ? at_face(dx, b.x_min, b.x_max)
                  : by_y ? at_face(dy, b.y_min, b.y_max)
                         : at_face(dz, b.z_min, b.z_max);
#define FILL(i) store(cell, i, fixed_value ? value : load(cell, FIELD, i, dx, dy, dz))
    EACH_OUTPUT(FILL);
}
