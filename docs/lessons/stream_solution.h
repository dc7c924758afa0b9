// A solution of stream.h.
FN void kernel(Cell cell, Parameters p) {
    store(cell, 0, load(cell, GAS, 0, 0, 0, 0));
    store(cell, 1, load(cell, GAS, 1, -1, 0, 0)); // what moves to the right comes from the left
    store(cell, 2, load(cell, GAS, 2, 1, 0, 0));
    store(cell, 3, load(cell, GAS, 3, 0, -1, 0));
    store(cell, 4, load(cell, GAS, 4, 0, 1, 0));
}
