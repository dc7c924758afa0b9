// Kernel: a reduction written as a gather. Each output cell reduces one span of cells, and the host combines
// those. The first r.rows rows have a span's minimum, its maximum, and a number that is finite if all are.
//
// The other rows have its exact sum, in fixed point. Each value is cut into 16 digits in base 65536, the
// first of which counts units of 2^-126. The sum of 256 such digits fits in a float, so no order of adding
// rounds it.
#include "core/kernels/common/span.h"

#define PARAMETERS Reduction
#define FIELD INPUT_0

FN void store_extremes(Cell cell, Reduction r) {
    float minimum = 3.4028234e38f, maximum = -3.4028234e38f, sum = 0.0f;
    for (int x = span_x(cell, r); x < INT(r.x_max); x += INT(r.columns))
        for (int y = span_y(cell.y, r); y < span_y_end(cell.y, r); y++) {
            float value = load(cell, FIELD, INT(r.channel), x - cell.x, y - cell.y, 0);
            minimum = min(minimum, value);
            maximum = max(maximum, value);
            sum += value * (1.0f / 1024.0f);
        }
    store(cell, 0, minimum);
    store(cell, 1, maximum);
    store(cell, 2, sum);
    store(cell, 3, 0.0f);
}

// Four digits, from that whose unit is 1 / scale.
FN void store_digits(Cell cell, Reduction r, int row, float scale) {
    float first = 0.0f, second = 0.0f, third = 0.0f, fourth = 0.0f;
    for (int x = span_x(cell, r); x < INT(r.x_max); x += INT(r.columns))
        for (int y = span_y(row, r); y < span_y_end(row, r); y++) {
            float value = load(cell, FIELD, INT(r.channel), x - cell.x, y - cell.y, 0);
            float rest = abs(value) * scale, way = value < 0.0f ? -1.0f : 1.0f, digit = 0.0f;
            if (rest < 1.0f || rest > 1e27f) continue; // over 2^88, its 24 bits lie above these digits
#define CUT(unit) digit = floor(rest * (1.0f / (unit))), rest -= digit * (unit)
            CUT(18446744073709551616.0f);
            CUT(281474976710656.0f), fourth += way * digit;
            CUT(4294967296.0f), third += way * digit;
            CUT(65536.0f), second += way * digit;
            first += way * floor(rest);
        }
    store(cell, 0, first);
    store(cell, 1, second);
    store(cell, 2, third);
    store(cell, 3, fourth);
}

FN void kernel(Cell cell, Reduction r) {
    int part = INT((FLOAT(cell.y) + 0.5f) / r.rows);
    // 2^126, and each next one 2^64 less
    float scale = part == 1   ? 8.507059173e37f
                  : part == 2 ? 4.611686018e18f
                  : part == 3 ? 0.25f
                              : 1.355252716e-20f;
    if (part == 0)
        store_extremes(cell, r);
    else
        store_digits(cell, r, cell.y - part * INT(r.rows), scale);
}
