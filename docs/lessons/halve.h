// Store the sum of the 2 x 2 block of LARGER that this cell stands for.
FN void kernel(Cell cell, Parameters p) {
    int x = 2 * cell.x, y = 2 * cell.y;
    store(cell, 0, load_at(LARGER, 0, x, y, 0));
}
