// Kernel: the ghosts across a cut, from the staging field that was uploaded.
#include "core/kernels/message.h"

#define PARAMETERS Message
#define STAGE INPUT_0

FN float staged(Cell cell, Message m, int slot) {
    if (slot >= INT(m.slots)) return 0.0f;
    int x = cell.x - INT(m.x), y = cell.y - INT(m.y), z = cell.z - INT(m.z);
    int row = row_of(m, slot, x, y, z), slice = quotient(row, STAGE_ROWS);
    return load(cell, STAGE, 0, column_of(m, x, y) - cell.x, row - STAGE_ROWS * slice - cell.y,
                INT(m.slice) + slice - cell.z);
}

FN void kernel(Cell cell, Message m) {
#define TAKE(i) store(cell, i, staged(cell, m, slot_of(m, i)))
    EACH_OUTPUT(TAKE);
}
