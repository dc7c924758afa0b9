// The CUDA entry point: one thread block to a brick. core/device/bricks.h divides a box into bricks.

// A division would cost a light kernel a third of its time.
FN unsigned quotient(unsigned number, unsigned long long inverse) { return __umul64hi(2 * number, inverse); }

// The brick's first cell, which lies above the box if the box has fewer bricks than the grid.
FN int3 brick_corner(const txf_cuda_bricks &box) {
    unsigned row = quotient(blockIdx.x, box.inverses[0]), layer = quotient(row, box.inverses[1]);
    return make_int3(box.lo[0] + (blockIdx.x - row * box.count[0]) * box.size[0],
                     box.lo[1] + (row - layer * box.count[1]) * box.size[1], box.lo[2] + layer * box.size[2]);
}

#ifdef TILE_ROWS

// Occupancy: two blocks to a multiprocessor, so that one computes while the other waits at its barrier. That
// leaves a thread at most 64 registers, and a kernel that spills loses a fifth of its speed. Two steps need
// more, and have one larger block.
extern "C" __global__ __launch_bounds__(TILE_LANES *TILE_ROWS,
                                        TILE_STEPS == 1 ? 2 : 1) void ENTRY(const txf_cuda_call call,
                                                                            const PARAMETERS parameters) {
    const txf_cuda_bricks &box = call.boxes[blockIdx.y];
    int3 corner = brick_corner(box);
    if (corner.z >= box.hi[2]) return;
    int3 end = make_int3(min(corner.x + box.size[0], box.hi[0]), min(corner.y + box.size[1], box.hi[1]),
                         min(corner.z + box.size[2], box.hi[2]));
    // A warp that overhangs the brick leaves, and barriers then do not wait for it.
    if (threadIdx.y >= end.y - corner.y + 2 * TILE_STEPS) return;
    Tile tile = tile_at(threadIdx.x, threadIdx.y, corner.x, end.x, corner.y, end.y, end.z - corner.z);
    float result[CHANNELS];
    kernel(Cell{tile.x, tile.y, corner.z, &call, result}, tile, parameters);
}

#else

// Thread coarsening: a run of CELLS cells along y or z. All are computed before any is written, so that their
// loads overlap, and those that they share are made once.
constexpr int MARCH = MARCH_Y * MARCH_Z, DY = MARCH_Y > 1, DZ = !DY;

template <int CELLS> FN void march(Cell first, const PARAMETERS &parameters) {
    float results[CELLS][CHANNELS];
    bool is_left[CELLS] = {};
    auto nth = [&](int i) {
        return Cell{first.x, first.y + DY * i, first.z + DZ * i, first.call, results[i], &is_left[i]};
    };
#pragma unroll
    for (int i = 0; i < CELLS; i++) kernel(nth(i), parameters);
#pragma unroll
    for (int i = 0; i < CELLS; i++)
        if (!is_left[i]) commit(nth(i));
}

// The compiler saves registers, for a high occupancy. A long loop needs them more, to keep many loads in
// flight.
#ifdef LONG_LOOP
#define BOUNDS __launch_bounds__(BRICK_THREADS, 2)
#else
#define BOUNDS __launch_bounds__(BRICK_THREADS)
#endif

extern "C" __global__ BOUNDS void ENTRY(const txf_cuda_call call, const PARAMETERS parameters) {
    const txf_cuda_bricks &box = call.boxes[blockIdx.y];
    int3 corner = brick_corner(box);
    // The sides are powers of two, so the bits of a thread's number are its place in the brick.
    int x_bits = __popc(box.size[0] - 1), rows = (unsigned)box.size[1] / MARCH_Y, thread = threadIdx.x;
    Cell cell = {corner.x + (thread & (box.size[0] - 1)),
                 corner.y + MARCH_Y * (thread >> x_bits & (rows - 1)),
                 corner.z + MARCH_Z * (thread >> (x_bits + __popc(rows - 1))), &call};
    if (cell.x >= box.hi[0] || cell.y >= box.hi[1] || cell.z >= box.hi[2]) return;
    int left = DY ? box.hi[1] - cell.y : box.hi[2] - cell.z;
    if (MARCH == 1 || left >= MARCH) return march<MARCH>(cell, parameters);
#pragma unroll 1
    for (; left > 0; left--, cell.y += DY, cell.z += DZ) march<1>(cell, parameters);
}

#endif
