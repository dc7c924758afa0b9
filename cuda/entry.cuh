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

#ifdef SPARSE
// A sparse kernel's long branch takes many registers, which leaves few threads to hide the latency of the
// cells that skip it. So a first pass does those together, and returns a bit for each of the others.
template <int CELLS> FN unsigned first_pass(Cell first, const PARAMETERS &parameters) {
    float results[CELLS][CHANNELS];
    bool is_left[CELLS] = {}, is_rare[CELLS] = {};
    auto nth = [&](int i) {
        return Cell{first.x, first.y, first.z + i, first.call, results[i], &is_left[i], nullptr, &is_rare[i]};
    };
#pragma unroll
    for (int i = 0; i < CELLS; i++) kernel(nth(i), parameters);
    unsigned rare = 0;
#pragma unroll
    for (int i = 0; i < CELLS; i++) {
        rare |= is_rare[i] << i;
        if (!is_rare[i] && !is_left[i]) commit(nth(i));
    }
    return rare;
}

FN void march_up_to(Cell cell, int left, const PARAMETERS &parameters) {
    unsigned rare = left >= MARCH ? first_pass<MARCH>(cell, parameters) : 0;
#pragma unroll 1
    for (int i = 0; left < MARCH && i < left; i++)
        rare |= first_pass<1>(Cell{cell.x, cell.y, cell.z + i, cell.call}, parameters) << i;
#pragma unroll 1
    for (; rare; rare >>= 1, cell.z++)
        if (rare & 1) march<1>(cell, parameters);
}
#else
FN void march_up_to(Cell cell, int left, const PARAMETERS &parameters) {
    if (MARCH == 1 || left >= MARCH) return march<MARCH>(cell, parameters);
#pragma unroll 1
    for (; left > 0; left--, cell.y += DY, cell.z += DZ) march<1>(cell, parameters);
}
#endif

// A kernel may ask for the registers that leave room for MIN_BLOCKS on a multiprocessor. Otherwise the
// compiler chooses.
#ifdef MIN_BLOCKS
#define BOUNDS __launch_bounds__(BRICK_THREADS, MIN_BLOCKS)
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
    march_up_to(cell, DY ? box.hi[1] - cell.y : box.hi[2] - cell.z, parameters);
}

#endif
