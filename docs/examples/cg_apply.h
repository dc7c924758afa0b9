// A kernel of cg: the matrix times the direction, and this cell's term of their dot product.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, DIRECTION, 0, 0, 0, 0);
    float product = 4.0 * here - load(cell, DIRECTION, 0, -1, 0, 0) - load(cell, DIRECTION, 0, 1, 0, 0) -
                    load(cell, DIRECTION, 0, 0, -1, 0) - load(cell, DIRECTION, 0, 0, 1, 0);
    store(cell, 0, product);
    store(cell, 1, here * product);
}
