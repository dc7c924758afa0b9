// The kernel of fft: a stage of Stockham's algorithm, which needs no reordering. It joins transforms of
// p.length in pairs, and each cell computes its own half of a butterfly.
FN void kernel(Cell cell, Parameters p) {
    int length = INT(p.length), frequency = cell.x % (2 * length);
    int even = cell.x / (2 * length) * length + frequency % length, odd = even + CELLS_X / 2;
    float angle = -pi * FLOAT(frequency) / p.length, c = cos(angle), s = sin(angle);
    float real = load_at(DATA, 0, odd, 0, 0), imaginary = load_at(DATA, 1, odd, 0, 0);
    store(cell, 0, load_at(DATA, 0, even, 0, 0) + c * real - s * imaginary);
    store(cell, 1, load_at(DATA, 1, even, 0, 0) + s * real + c * imaginary);
}
