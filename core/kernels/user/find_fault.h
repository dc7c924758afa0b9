// Kernel: looks for a failed check in what a user's kernel has just written. Each output cell keeps the first
// in its span: the launch, the check, and the cell's x and y. So the host need not look after every launch.
#include "core/kernels/common/span.h"
#include "core/kernels/user/limits.h"

#define PARAMETERS Reduction
#define FIELD INPUT_0
#define EARLIER INPUT_1

FN void kernel(Cell cell, Reduction r) {
#define KEEP(i) store(cell, i, load(cell, EARLIER, i, 0, 0, 0))
    KEEP(0);
    KEEP(1);
    KEEP(2);
    KEEP(3);
    bool found = load(cell, EARLIER, 0, 0, 0, 0) > 0.0f;
    for (int y = span_y(cell.y, r); y < span_y_end(cell.y, r); y++)
        for (int x = span_x(cell, r); x < INT(r.x_max); x += INT(r.columns)) {
            float check =
                load(cell, FIELD, 0, x - cell.x, y - cell.y, 0) * (1.0f / FAULT_SCALE) - FAULT_OFFSET;
            if (check > 0.0f && check <= r.checks && !found) {
                found = true;
                store(cell, 0, r.launch);
                store(cell, 1, check);
                store(cell, 2, FLOAT(x));
                store(cell, 3, FLOAT(y));
            }
        }
}
