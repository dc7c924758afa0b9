// A kernel of fluids: semi-Lagrangian advection. Each cell takes the values of the place that its fluid came
// from.
FN float at(int channel, int x, int y) {
    return load_at(CARRIED, channel, mod(x, CELLS_X), mod(y, CELLS_Y), 0);
}

FN float mix(float a, float b, float share) { return a + share * (b - a); }

FN void kernel(Cell cell, Parameters p) {
    float dx = -load(cell, FLOW, 0, 0, 0, 0), dy = -load(cell, FLOW, 1, 0, 0, 0);
    int x = cell.x + INT(floor(dx)), y = cell.y + INT(floor(dy));
    for (int i = 0; i < CHANNELS; i++) {
        float below = mix(at(i, x, y), at(i, x + 1, y), dx - floor(dx));
        float above = mix(at(i, x, y + 1), at(i, x + 1, y + 1), dx - floor(dx));
        store(cell, i, mix(below, above, dy - floor(dy)));
    }
}
