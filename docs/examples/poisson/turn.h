// The next direction of search: the residual, and a share of the last one.
FN void kernel(Cell cell, Parameters p) {
    store(cell, 0, load(cell, GUESS, 1, 0, 0, 0) + p.beta * load(cell, DIRECTION, 0, 0, 0, 0));
}
