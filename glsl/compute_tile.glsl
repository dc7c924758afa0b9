// Runs a tile (shared memory) kernel as a compute shader. Threads beyond the box read its last ghost cell.
layout(local_size_x = TILE_LANES, local_size_y = TILE_ROWS) in;

void main() {
    ivec2 slot = ivec2(gl_LocalInvocationID.xy);
    slot.y = (slot.y + 1) % TILE_ROWS; // so that a warp's two rows share their blocks of texels
    ivec3 corner = brick_corner(), end = min(corner + brick_size, box_hi);
    ivec2 p = corner.xy + slot - 1;
    bool owner = all(greaterThanEqual(p, corner.xy)) && all(lessThan(p, end.xy));
    p = min(p, end.xy);
    kernel(Cell(p.x, p.y, corner.z), Tile(slot.x, slot.y, end.z - corner.z, owner), given_parameters());
}
