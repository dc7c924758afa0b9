// A kernel of fluids: a Jacobi sweep towards the pressure that would remove the flow's divergence.
FN void kernel(Cell cell, Parameters p) {
    float divergence = 0.5 * (load(cell, FLOW, 0, 1, 0, 0) - load(cell, FLOW, 0, -1, 0, 0) +
                              load(cell, FLOW, 1, 0, 1, 0) - load(cell, FLOW, 1, 0, -1, 0));
    float around = load(cell, PRESSURE, 0, -1, 0, 0) + load(cell, PRESSURE, 0, 1, 0, 0) +
                   load(cell, PRESSURE, 0, 0, -1, 0) + load(cell, PRESSURE, 0, 0, 1, 0);
    store(cell, 0, 0.25 * (around - divergence));
}
