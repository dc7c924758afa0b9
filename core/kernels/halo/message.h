// The layout of a halo message in a staging field, which has one channel and STAGE_ROWS rows to a slice.
// Of a face's two axes, the earlier runs along the field's rows. The row number then counts through the later
// axis, the ghost layers and the channel slots, in that order.
#pragma once

#include "core/kernels/common/parameters.h"

// a / b for a >= 0. Old GPUs compute ints as floats, so a half is added to guard against rounding error.
FN int quotient(int a, int b) { return (2 * a + 1) / (2 * b); }

// For the cell that is (x, y, z) from the message's first. Rows are counted from the message's first slice.
FN int column_of(bool across_x, int x, int y) { return across_x ? y : x; }

FN int row_of(Message m, bool across_x, int slot, int x, int y, int z) {
    int across_z = INT(m.axis == 2.0f), layer = across_x ? x : y + across_z * (z - y);
    return (slot * INT(m.layers) + layer) * INT(m.rows) + z + across_z * (y - z);
}

FN int channel_in(Message m, int slot) {
    if (slot > 4) return slot;
    return INT(slot == 0 ? m.c0 : slot == 1 ? m.c1 : slot == 2 ? m.c2 : slot == 3 ? m.c3 : m.c4);
}

// At least m.slots if the message lacks the channel. Branches here would stop a loop from being vectorized.
FN int slot_of(Message m, int channel) {
    float c = FLOAT(channel);
    int before = INT(m.c0 < c) + INT(m.c1 < c) + INT(m.c2 < c) + INT(m.c3 < c) + INT(m.c4 < c);
    int found = INT(m.c0 == c) + INT(m.c1 == c) + INT(m.c2 == c) + INT(m.c3 == c) + INT(m.c4 == c);
    return before + (1 - found) * (channel < 5 ? 5 : channel - before);
}
