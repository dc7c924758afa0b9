// Store 1 within p.radius of the cell (24, 16), and 0 elsewhere.
FN void kernel(Cell cell, Parameters p) {
    float dx = cell.x - 24;
    store(cell, 0, dx); // the cell, the channel and the value
}
