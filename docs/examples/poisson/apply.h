// The stiffness matrix times the direction, with no matrix. An element would scatter to its eight nodes; here
// each node gathers from its eight elements.

// This node's row of the trilinear element that lies towards (x, y, z). Along an edge the entries are 0.
FN float element(Cell cell, int x, int y, int z) {
    float diagonals = load(cell, DIRECTION, 0, x, y, 0) + load(cell, DIRECTION, 0, x, 0, z) +
                      load(cell, DIRECTION, 0, 0, y, z) + load(cell, DIRECTION, 0, x, y, z);
    return (4.0 * load(cell, DIRECTION, 0, 0, 0, 0) - diagonals) / 12.0;
}

FN void kernel(Cell cell, Parameters p) {
    float sum = 0.0;
    for (int z = -1; z <= 1; z += 2)
        for (int y = -1; y <= 1; y += 2)
            for (int x = -1; x <= 1; x += 2) sum += p.h * element(cell, x, y, z);
    store(cell, 0, sum);
    store(cell, 1, sum * load(cell, DIRECTION, 0, 0, 0, 0)); // this node's term of a dot product
}
