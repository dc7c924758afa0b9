// A kernel of cg: the next direction of search is the residual, and a share of the last one.
FN void kernel(Cell cell, Parameters p) {
    store(cell, 0, load(cell, STATE, 1, 0, 0, 0) + p.beta * load(cell, DIRECTION, 0, 0, 0, 0));
}
