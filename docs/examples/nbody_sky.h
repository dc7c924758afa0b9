// A kernel of nbody: the stars from above. A star cannot scatter its light, so each pixel gathers that of
// all.
FN void kernel(Cell cell, Parameters p) {
    float x = 3.0 * FLOAT(cell.x) / FLOAT(CELLS_X) - 1.5, y = 3.0 * FLOAT(cell.y) / FLOAT(CELLS_Y) - 1.5,
          light = 0.0;
    for (int star = 0; star < cells_x(STAR); star++) {
        float dx = load_at(STAR, 0, star, 0, 0) - x, dy = load_at(STAR, 1, star, 0, 0) - y;
        float spread = 1.0 + 1500.0 * (dx * dx + dy * dy);
        light += 1.0 / (spread * spread);
    }
    store(cell, 0, sqrt(light));
}
