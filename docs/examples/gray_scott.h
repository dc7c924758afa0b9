// The kernel of gray_scott: u + 2 v becomes 3 v, while u is fed and both are drained.
#define U 0
#define V 1

FN float laplacian(Cell cell, int channel) {
    return load(cell, MIX, channel, -1, 0, 0) + load(cell, MIX, channel, 1, 0, 0) +
           load(cell, MIX, channel, 0, -1, 0) + load(cell, MIX, channel, 0, 1, 0) -
           4.0 * load(cell, MIX, channel, 0, 0, 0);
}

FN void kernel(Cell cell, Parameters p) {
    float u = load(cell, MIX, U, 0, 0, 0), v = load(cell, MIX, V, 0, 0, 0), reaction = u * v * v;
    store(cell, U, u + p.spread_u * laplacian(cell, U) - reaction + p.feed * (1.0 - u));
    store(cell, V, v + p.spread_v * laplacian(cell, V) + reaction - (p.feed + p.kill) * v);
}
