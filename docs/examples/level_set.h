// The kernel of level_set: the front moves along its normal, by Godunov's upwind scheme.
FN float upwind_slope(Cell cell, int dx, int dy) {
    float lower = min(load(cell, DISTANCE, 0, -dx, -dy, 0), load(cell, DISTANCE, 0, dx, dy, 0));
    return max(load(cell, DISTANCE, 0, 0, 0, 0) - lower, 0.0);
}

FN void kernel(Cell cell, Parameters p) {
    float x = upwind_slope(cell, 1, 0), y = upwind_slope(cell, 0, 1);
    store(cell, 0, load(cell, DISTANCE, 0, 0, 0, 0) - p.speed * sqrt(x * x + y * y));
}
