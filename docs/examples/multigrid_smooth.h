// A kernel of multigrid: a sweep of damped Jacobi, which removes the errors that change from cell to cell.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, LEVEL, 0, 0, 0, 0), source = load(cell, LEVEL, 1, 0, 0, 0);
    float around = load(cell, LEVEL, 0, -1, 0, 0) + load(cell, LEVEL, 0, 1, 0, 0) +
                   load(cell, LEVEL, 0, 0, -1, 0) + load(cell, LEVEL, 0, 0, 1, 0);
    store(cell, 0, here + 0.2 * (source + around - 4.0 * here));
    store(cell, 1, source);
}
