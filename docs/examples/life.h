// The kernel of life: a cell is born with three live neighbours, and survives with two or three.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, ALIVE, 0, 0, 0, 0), neighbours = -here;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) neighbours += load(cell, ALIVE, 0, dx, dy, 0);
    store(cell, 0, FLOAT(neighbours == 3.0 || (neighbours == 2.0 && here == 1.0)));
}
