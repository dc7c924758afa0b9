// Runs a gather kernel as a compute shader, one thread per cell.
layout(local_size_x = BRICK_THREADS) in;

void main() {
    // The sides are powers of two, so the bits of a thread's index give its position in the work group.
    ivec3 bits = findMSB(brick_size);
    ivec3 inside = (ivec3(gl_LocalInvocationID.x) >> ivec3(0, bits.x, bits.x + bits.y)) & (brick_size - 1);
    ivec3 p = brick_corner() + inside;
    if (any(greaterThanEqual(p, box_hi))) return;
    Cell cell = Cell(p.x, p.y, p.z);
    kernel(cell, given_parameters());
    commit(cell);
}
