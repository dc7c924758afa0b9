// Kernel: packs the cells that go to another rank into a staging field, which takes one readback.
#include "core/kernels/halo/message.h"

#define PARAMETERS Message
#define FIELD INPUT_0

FN void kernel(Cell cell, Message m) {
    int rows = INT(m.rows), layers = INT(m.layers), row = cell.y + STAGE_ROWS * cell.z - INT(m.first_row);
    int plane = quotient(row, rows), slot = quotient(plane, layers);
    int u = cell.x, v = row - plane * rows, w = plane - slot * layers;

    bool turned = rarely(cell, m.along != 0.0f);
    int x = INT(m.x) + cyclic(m, turned, u, w, v);
    int y = INT(m.y) + cyclic(m, turned, v, u, w);
    int z = INT(m.z) + cyclic(m, turned, w, v, u);
    store(cell, 0, load(cell, FIELD, table_entry(m, slot), x - cell.x, y - cell.y, z - cell.z));
}
