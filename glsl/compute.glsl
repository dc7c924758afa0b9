// What a compute shader adds to the kernel language. bricks.h describes how a box is shared out.
uniform ivec3 box_lo, box_hi, brick_size;

layout(binding = 0) writeonly uniform image2D targets[PLANES];

// Writes what has been stored to the cell.
void commit(Cell cell) {
    ivec2 texel = texel_of(output_atlas, ivec3(cell.x, cell.y, cell.z));
    clear_spare_channels();
#define EMIT(plane) imageStore(targets[plane], texel, result_texel(plane))
    EACH_PLANE(EMIT);
}

ivec3 brick_corner() { return box_lo + ivec3(gl_WorkGroupID) * brick_size; }

#define SHARED shared
#define UNROLL_TWICE

struct Tile {
    int lane, row, depth;
    bool owner;
};

Cell moved_up(Cell cell, int slices) { return Cell(cell.x, cell.y, cell.z + slices); }
