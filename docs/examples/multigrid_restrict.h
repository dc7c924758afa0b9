// A kernel of multigrid: the finer level's residual, by full weighting, is the source of this one.
FN float fine(int x, int y) {
    return x < 0 || y < 0 || x >= cells_x(FINE) || y >= cells_y(FINE) ? 0.0 : load_at(FINE, 0, x, y, 0);
}

FN float residual(int x, int y) {
    return load_at(FINE, 1, x, y, 0) + fine(x - 1, y) + fine(x + 1, y) + fine(x, y - 1) + fine(x, y + 1) -
           4.0 * fine(x, y);
}

FN void kernel(Cell cell, Parameters p) {
    float sum = 0.0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += FLOAT((2 - abs(dx)) * (2 - abs(dy))) * residual(2 * cell.x + 1 + dx, 2 * cell.y + 1 + dy);
    store(cell, 0, 0.0);
    store(cell, 1, 0.25 * sum); // the weights add up to 16, and the square of the spacing is 4 times as large
}
