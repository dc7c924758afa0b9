// A solution of spread.h.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, HEAT, 0, 0, 0, 0);
    float sides = load(cell, HEAT, 0, -1, 0, 0) + load(cell, HEAT, 0, 1, 0, 0);
    float ends = load(cell, HEAT, 0, 0, -1, 0) + load(cell, HEAT, 0, 0, 1, 0);
    store(cell, 0, here + p.rate * (sides + ends - 4.0 * here));
}
