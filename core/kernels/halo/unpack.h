// Kernel: unpacks what a halo exchange received, from the uploaded staging field into the ghost cells.
#include "core/kernels/halo/message.h"

#define PARAMETERS Message
#define STAGE INPUT_0

FN float staged(Cell cell, Message m, int slot) {
    bool across_x = rarely(cell, m.axis == 0.0f), carried = slot < INT(m.slots);
    int x = cell.x - INT(m.x), y = cell.y - INT(m.y), z = cell.z - INT(m.z);
    int row = row_of(m, across_x, INT(carried) * slot, x, y, z), slice = quotient(row, STAGE_ROWS);
    float value = load(cell, STAGE, 0, column_of(across_x, x, y) - cell.x, row - STAGE_ROWS * slice - cell.y,
                       INT(m.slice) + slice - cell.z);
    return FLOAT(carried) * value;
}

FN void kernel(Cell cell, Message m) {
#define TAKE(i) store(cell, i, staged(cell, m, slot_of(m, i)))
    EACH_OUTPUT(TAKE);
}
