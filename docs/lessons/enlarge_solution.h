// A solution of enlarge.h.
FN void kernel(Cell cell, Parameters p) {
    int x = (cell.x - 8) / 3, y = cell.y / 3;
    bool inside = cell.x >= 8 && x < 16; // x >= 0 would not do, since -2 / 3 is 0
    store(cell, 0, inside ? load_at(LETTER, 0, x, y, 0) : 0.0);
}
