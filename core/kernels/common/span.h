// The cells that one output cell of a reduction gathers: a run along y, in columns that lie r.columns apart,
// so that neighbouring threads load neighbouring cells.
#pragma once

#include "core/kernels/common/parameters.h"

FN int span_x(Cell cell, Reduction r) { return INT(r.x_min) + cell.x; }
FN int span_y(int row, Reduction r) { return INT(r.y_min) + INT(r.height) * row; }

FN int span_y_end(int row, Reduction r) {
    return span_y(row + 1, r) < INT(r.y_max) ? span_y(row + 1, r) : INT(r.y_max);
}
