// Kernel: unpacks what came from another rank, from a staging field. Channels that did not come are zeroed.
#include "core/kernels/halo/message.h"

#define PARAMETERS Message
#define STAGE INPUT_0

FN float staged(Cell cell, Message m, int slot) {
    bool turned = rarely(cell, m.along != 0.0f), carried = slot < INT(m.slots);
    int x = cell.x - INT(m.x), y = cell.y - INT(m.y), z = cell.z - INT(m.z);
    int u = cyclic(m, turned, x, y, z), v = cyclic(m, turned, y, z, x), w = cyclic(m, turned, z, x, y);
    int row = INT(m.first_row) + (INT(carried) * slot * INT(m.layers) + w) * INT(m.rows) + v;
    int slice = quotient(row, STAGE_ROWS);
    float value = load(cell, STAGE, 0, u - cell.x, row - STAGE_ROWS * slice - cell.y, slice - cell.z);
    return FLOAT(carried) * value;
}

FN void kernel(Cell cell, Message m) {
#define TAKE(i) store(cell, i, staged(cell, m, table_entry(m, i)))
    EACH_OUTPUT(TAKE);
}
