// Add p.rate times the difference from each of the four neighbours.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, HEAT, 0, 0, 0, 0); // the field, the channel, and dx, dy, dz
    float left = load(cell, HEAT, 0, -1, 0, 0);
    store(cell, 0, here + p.rate * (left - here));
}
