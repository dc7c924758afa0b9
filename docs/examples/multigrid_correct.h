// A kernel of multigrid: adds the coarser level's solution, by bilinear interpolation.
FN float coarse(int x, int y) { // which count from the edge, where the solution is 0
    return x < 1 || y < 1 || x > cells_x(COARSE) || y > cells_y(COARSE) ? 0.0
                                                                        : load_at(COARSE, 0, x - 1, y - 1, 0);
}

FN void kernel(Cell cell, Parameters p) {
    int left = (cell.x + 1) / 2, right = cell.x / 2 + 1, below = (cell.y + 1) / 2, above = cell.y / 2 + 1;
    float sum = coarse(left, below) + coarse(right, below) + coarse(left, above) + coarse(right, above);
    store(cell, 0, load(cell, LEVEL, 0, 0, 0, 0) + 0.25 * sum);
    store(cell, 1, load(cell, LEVEL, 1, 0, 0, 0));
}
