// Kernel: the ghosts beyond periodic faces, copied from the far side of the same field.
#include "core/kernels/parameters.h"

#define PARAMETERS Periods
#define FIELD INPUT_0

// The way from a position to its image in the domain. The half keeps an inexact division off whole numbers.
FN int to_image(int position, float period) {
    return -INT(period * round_down((FLOAT(position) + 0.5f) / max(period, 1.0f)));
}

FN void kernel(Cell cell, Periods periods) {
    int dx = to_image(cell.x, periods.x), dy = to_image(cell.y, periods.y), dz = to_image(cell.z, periods.z);
#define COPY(i) store(cell, i, load(cell, FIELD, i, dx, dy, dz))
    EACH_OUTPUT(COPY);
}
