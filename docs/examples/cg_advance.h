// A kernel of cg: a step along the direction, and the residual that it leaves.
FN void kernel(Cell cell, Parameters p) {
    float residual = load(cell, STATE, 1, 0, 0, 0) - p.alpha * load(cell, PRODUCT, 0, 0, 0, 0);
    store(cell, 0, load(cell, STATE, 0, 0, 0, 0) + p.alpha * load(cell, DIRECTION, 0, 0, 0, 0));
    store(cell, 1, residual);
    store(cell, 2, residual * residual);
}
