// The layout of a message in a staging field, which has one channel and STAGE_ROWS rows to a slice. One axis
// of its box runs along the rows. The row number counts through the other two, and then the channels' slots.
#pragma once

#include "core/kernels/common/parameters.h"

// a / b for a >= 0. Old GPUs compute ints as floats, so a half is added to guard against rounding error.
FN int quotient(int a, int b) { return (2 * a + 1) / (2 * b); }

// a, b or c, if the message's rows run along x, y or z. `turned` is m.along != 0, which is rare on a CPU.
FN int cyclic(Message m, bool turned, int a, int b, int c) { return turned ? (m.along == 1.0f ? b : c) : a; }

// The number at place i of these four, or 0. Branches here would stop a loop from being vectorized.
FN int one_of(int i, int a, int b, int c, int d) {
    return INT(i == 0) * a + INT(i == 1) * b + INT(i == 2) * c + INT(i == 3) * d;
}

// Old GPUs can neither index an array of parameters nor shift bits, but scaling by a power of two is exact.
FN int table_entry(Message m, int i) {
    int word = quotient(i, 4);
    int digits = one_of(word, INT(m.t0), INT(m.t1), INT(m.t2), INT(m.t3)) + INT(word == 4) * INT(m.t4);
    digits = INT(FLOAT(digits) * (FLOAT(one_of(i - 4 * word, 32768, 1024, 32, 1)) * (1.0f / 32768.0f)));
    return digits - 32 * INT(FLOAT(digits) * (1.0f / 32.0f));
}
