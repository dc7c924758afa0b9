// The kernel of heat: each cell moves towards the mean of its six neighbours.
FN void kernel(Cell cell, Parameters p) {
    float here = load(cell, HEAT, 0, 0, 0, 0); // the field, the channel, and dx, dy, dz
    float around = load(cell, HEAT, 0, -1, 0, 0) + load(cell, HEAT, 0, 1, 0, 0) +
                   load(cell, HEAT, 0, 0, -1, 0) + load(cell, HEAT, 0, 0, 1, 0) +
                   load(cell, HEAT, 0, 0, 0, -1) + load(cell, HEAT, 0, 0, 0, 1);
    store(cell, 0, here + p.rate * (around - 6.0 * here));
}
