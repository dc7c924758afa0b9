// The second kernel of wave: the drum moves.
FN void kernel(Cell cell, Parameters p) {
    store(cell, 0, load(cell, HEIGHT, 0, 0, 0, 0) + load(cell, VELOCITY, 0, 0, 0, 0));
}
