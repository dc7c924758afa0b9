// The run-time checks of a user's kernel. One that fails is noted, and the cell goes on harmlessly.
// Each back end defines TXF_CHECKS(cell), which has the ints `fault` and `turns`.
#pragma once

#include "core/kernels/user/limits.h"

FN void txf_fault(Cell cell, int check) {
    if (TXF_CHECKS(cell).fault == 0) TXF_CHECKS(cell).fault = check;
}

FN void txf_report_fault(Cell cell) {
    if (TXF_CHECKS(cell).fault != 0)
        store(cell, 0, FAULT_SCALE * (FAULT_OFFSET + FLOAT(TXF_CHECKS(cell).fault)));
}

FN int txf_bounded(Cell cell, int value, int lo, int hi, int check) {
    if (value >= lo && value <= hi) return value;
    txf_fault(cell, check);
    return 0;
}

FN int txf_divisor(Cell cell, int value, int check) {
    if (value != 0) return value;
    txf_fault(cell, check);
    return 1;
}

// Charges one trip of a loop, and says whether it may go on.
FN bool txf_turn(Cell cell, int turns, int check) {
    if (TXF_CHECKS(cell).turns <= MAX_TURNS) TXF_CHECKS(cell).turns += turns;
    if (TXF_CHECKS(cell).turns <= MAX_TURNS) return true;
    txf_fault(cell, check);
    TXF_ABANDON(cell);
    return false;
}

// Once a shader has used up llvmpipe's turns, every loop ends after one trip, in silence. This loop of two
// trips shows that. No cell lies below -9, but the compiler cannot know it, and so keeps the loop.
FN void txf_check_driver(Cell cell, int check) {
    float trips = 0.0f;
    for (int i = INT(cell.x < -9) * cell.x; i < 2; i++) trips += 1.0f;
    if (trips < 2.0f) txf_fault(cell, check);
}
