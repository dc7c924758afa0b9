// The first kernel of wave: the drum's curvature accelerates it.
FN void kernel(Cell cell, Parameters p) {
    float curvature = load(cell, HEIGHT, 0, -1, 0, 0) + load(cell, HEIGHT, 0, 1, 0, 0) +
                      load(cell, HEIGHT, 0, 0, -1, 0) + load(cell, HEIGHT, 0, 0, 1, 0) -
                      4.0 * load(cell, HEIGHT, 0, 0, 0, 0);
    float time = p.step == 0.0 ? 0.5 : 1.0; // the velocity is half a step ahead of the height
    store(cell, 0, load(cell, VELOCITY, 0, 0, 0, 0) + time * p.speed * p.speed * curvature);
}
