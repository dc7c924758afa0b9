// Kernel: gathers the cells that another block needs into a staging field, to be read back in one operation.
#include "core/kernels/halo/message.h"

#define PARAMETERS Message
#define FIELD INPUT_0

FN void kernel(Cell cell, Message m) {
    int rows = INT(m.rows), layers = INT(m.layers), last = rows * layers * INT(m.slots) - 1;
    int row = cell.y + STAGE_ROWS * (cell.z - INT(m.slice));
    row = row < last ? row : last; // the last slice has rows to spare
    int sheet = quotient(row, rows), slot = quotient(sheet, layers);
    int u = cell.x, v = row - sheet * rows, layer = sheet - slot * layers;

    bool across_x = rarely(cell, m.axis == 0.0f);
    int x = INT(m.x) + (across_x ? layer : u);
    int y = INT(m.y) + (across_x ? u : m.axis == 1.0f ? layer : v);
    int z = INT(m.z) + (m.axis == 2.0f ? layer : v);
    store(cell, 0, load(cell, FIELD, channel_in(m, slot), x - cell.x, y - cell.y, z - cell.z));
}
