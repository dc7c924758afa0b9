// A kernel of nbody: each star moves, and keeps its mass.
FN void kernel(Cell cell, Parameters p) {
    for (int axis = 0; axis < 3; axis++)
        store(cell, axis, load(cell, STAR, axis, 0, 0, 0) + p.dt * load(cell, VELOCITY, axis, 0, 0, 0));
    store(cell, 3, load(cell, STAR, 3, 0, 0, 0));
}
