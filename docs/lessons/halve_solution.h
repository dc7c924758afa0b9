// A solution of halve.h.
FN void kernel(Cell cell, Parameters p) {
    int x = 2 * cell.x, y = 2 * cell.y;
    float lower = load_at(LARGER, 0, x, y, 0) + load_at(LARGER, 0, x + 1, y, 0);
    float upper = load_at(LARGER, 0, x, y + 1, 0) + load_at(LARGER, 0, x + 1, y + 1, 0);
    store(cell, 0, lower + upper);
}
