// A kernel of fluids: subtracts the gradient of the pressure.
FN void kernel(Cell cell, Parameters p) {
    float x = load(cell, PRESSURE, 0, 1, 0, 0) - load(cell, PRESSURE, 0, -1, 0, 0);
    float y = load(cell, PRESSURE, 0, 0, 1, 0) - load(cell, PRESSURE, 0, 0, -1, 0);
    store(cell, 0, load(cell, FLOW, 0, 0, 0, 0) - 0.5 * x);
    store(cell, 1, load(cell, FLOW, 1, 0, 0, 0) - 0.5 * y);
}
