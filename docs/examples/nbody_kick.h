// A kernel of nbody: each star is accelerated by all, itself included, which adds nothing.
#define OWN(channel) load(cell, STAR, channel, 0, 0, 0)
#define OTHER(channel) load_at(STAR, channel, other, 0, 0)

FN void kernel(Cell cell, Parameters p) {
    float x = OWN(0), y = OWN(1), z = OWN(2), ax = 0.0, ay = 0.0, az = 0.0;
    for (int other = 0; other < CELLS_X; other++) {
        float dx = OTHER(0) - x, dy = OTHER(1) - y, dz = OTHER(2) - z;
        float nearness = 1.0 / sqrt(p.softening * p.softening + dx * dx + dy * dy + dz * dz);
        float pull = OTHER(3) * nearness * nearness * nearness;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    store(cell, 0, load(cell, VELOCITY, 0, 0, 0, 0) + p.dt * ax);
    store(cell, 1, load(cell, VELOCITY, 1, 0, 0, 0) + p.dt * ay);
    store(cell, 2, load(cell, VELOCITY, 2, 0, 0, 0) + p.dt * az);
}
