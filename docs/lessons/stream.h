// In each step, channel 1 moves a cell to the right, 2 to the left, 3 up, and 4 down.
FN void kernel(Cell cell, Parameters p) {
    store(cell, 0, load(cell, GAS, 0, 0, 0, 0)); // this one is at rest
    store(cell, 1, load(cell, GAS, 1, 0, 0, 0));
    store(cell, 2, load(cell, GAS, 2, 0, 0, 0));
    store(cell, 3, load(cell, GAS, 3, 0, 0, 0));
    store(cell, 4, load(cell, GAS, 4, 0, 0, 0));
}
