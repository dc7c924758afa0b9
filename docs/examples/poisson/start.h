// The first guess is u = 0, whose residual is the load: the source at a node times the volume around it.
FN float arch(int node, float h) { return 4.0 * FLOAT(node + 1) * h * (1.0 - FLOAT(node + 1) * h); }

FN void kernel(Cell cell, Parameters p) {
    float x = arch(cell.x, p.h), y = arch(cell.y, p.h), z = arch(cell.z, p.h);
    float residual = 8.0 * (y * z + z * x + x * y) * p.h * p.h * p.h;
    store(cell, 0, 0.0);
    store(cell, 1, residual);
    store(cell, 2, residual * residual);
}
