// Kernel: packs the cells that a halo exchange sends into a staging field, which takes one readback.
#include "core/kernels/halo/message.h"

#define PARAMETERS Message
#define FIELD INPUT_0

FN void kernel(Cell cell, Message m) {
    int rows = INT(m.rows), layers = INT(m.layers), last = rows * layers * INT(m.slots) - 1;
    int row = cell.y + STAGE_ROWS * (cell.z - INT(m.slice));
    row = row < last ? row : last; // the last slice has rows to spare
    int plane = quotient(row, rows), slot = quotient(plane, layers);
    int u = cell.x, v = row - plane * rows, layer = plane - slot * layers;

    bool across_x = rarely(cell, m.axis == 0.0f);
    int x = INT(m.x) + (across_x ? layer : u);
    int y = INT(m.y) + (across_x ? u : m.axis == 1.0f ? layer : v);
    int z = INT(m.z) + (m.axis == 2.0f ? layer : v);
    store(cell, 0, load(cell, FIELD, channel_in(m, slot), x - cell.x, y - cell.y, z - cell.z));
}
