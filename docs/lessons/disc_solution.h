// A solution of disc.h.
FN void kernel(Cell cell, Parameters p) {
    float dx = cell.x - 24, dy = cell.y - 16;
    store(cell, 0, dx * dx + dy * dy <= p.radius * p.radius ? 1.0 : 0.0);
}
