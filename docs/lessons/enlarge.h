// The texel (x, y) of LETTER must fill the 3 x 3 cells from (8 + 3 x, 3 y) on. The rest is 0.
FN void kernel(Cell cell, Parameters p) {
    int x = mod(cell.x, 16), y = mod(cell.y, 16);
    store(cell, 0, load_at(LETTER, 0, x, y, 0)); // the field, the channel, and x, y, z
}
