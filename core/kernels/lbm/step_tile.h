// Tile kernel: stream and collide on moments, reading each cell once and writing it once.
// Switches: FORCE WALL_LAW
//
// A tile (a work group) marches up the lattice, one thread to a column. At each slice a thread expands its
// cell and streams the populations to its neighbours. What it receives belongs to the cell below, here or
// above, so it keeps three sums; the one below is then complete. The tile's outer ring only sends.
#define MOMENTS
#include "core/kernels/lbm/bounce_back.h"
#include "core/kernels/lbm/collision.h"

#define PARAMETERS Fluid

// Populations stream along y through shared memory, and along x too unless there is a warp shuffle. BUFFERS
// is the number of shared buffers: a back end may ask for two, since double buffering saves a barrier.
#ifdef HAS_SHUFFLE
#define SHARED_LINKS 10
#else
#define SHARED_LINKS 16
#endif
#define TILE_THREADS (TILE_ROWS * TILE_LANES)
#define MARGIN 64 // floats of padding at each end, where the outer ring reads values that it never uses

SHARED float exchange[BUFFERS * SHARED_LINKS * TILE_THREADS + 2 * MARGIN];

FN int shared_index(Tile tile, int parity, int i) {
    return MARGIN + (parity * SHARED_LINKS + i) * TILE_THREADS + tile.row * TILE_LANES + tile.lane;
}

FN void put_shared(Tile tile, int parity, int i, float f) {
    if (i < SHARED_LINKS) exchange[shared_index(tile, parity, i)] = f;
}

// Population i of the thread at (-cx, -cy); `f` is this thread's.
FN float pull(Tile tile, int parity, int i, int cx, int cy, float f) {
    if (i < SHARED_LINKS) return exchange[shared_index(tile, parity, i) - cy * TILE_LANES - cx];
#ifdef HAS_SHUFFLE
    if (cx != 0) return shuffle(f, -cx);
#endif
    return f;
}

STRUCT(Column) { Moments below, here, above; };

FN Column receive(Column sums, int cx, int cy, int cz, float both, float difference) {
    if (cz < 0) sums.below = add_pair(sums.below, cx, cy, cz, both, difference);
    if (cz == 0) sums.here = add_pair(sums.here, cx, cy, cz, both, difference);
    if (cz > 0) sums.above = add_pair(sums.above, cx, cy, cz, both, difference);
    return sums;
}

FN Column receive_all(Column sums, Tile tile, int parity, Populations p) {
#define PULL(i, opposite, cx, cy, cz) p.f[i] = pull(tile, parity, i, cx, cy, p.f[i])
    EACH_LINK(PULL);
    sums.above = empty_sum();
#define PAIR(i, j, cx, cy, cz) sums = receive(sums, cx, cy, cz, p.f[i] + p.f[j], p.f[i] - p.f[j])
    EACH_PAIR(PAIR);
#define SINGLE(i, opposite, cx, cy, cz) sums = receive(sums, 0, 0, cz, p.f[i], 0.0f)
    LINKS_Z(SINGLE);
    AT_REST(SINGLE);
    return sums;
}

// Expands a cell, and writes the populations that stream through shared memory.
FN Populations publish(Tile tile, int parity, Moments m, float flag) {
    Populations p = expand(m, flag == SOLID);
    if (BUFFERS == 1) barrier();
#define PUT(i, opposite, cx, cy, cz) put_shared(tile, parity, i, p.f[i])
    EACH_LINK(PUT);
    return p;
}

// The same populations again. Reloading them from shared memory near a wall frees their registers everywhere.
FN Populations reloaded(Tile tile, int parity, Populations p) {
#define RELOAD(i, opposite, cx, cy, cz) p.f[i] = pull(tile, parity, i, 0, 0, p.f[i])
    EACH_LINK(RELOAD);
    return p;
}

FN void kernel(Cell base, Tile tile, Fluid fluid) {
    Column sums;
    sums.below = sums.here = empty_sum();
    int parity = 0;
    // Both are false for a cell that is another thread's to compute.
    bool fluid_below = false, fluid_here = false;
    Populations p = publish(tile, parity, load_state(base, 0, 0, -1), flag_at(base, 0, 0, -1));

    UNROLL_TWICE
    for (int slice = -1; slice <= tile.depth; slice++) {
        // Prefetch the next slice, to hide its latency behind the work on this one.
        Cell cell = moved_up(base, slice), ahead = moved_up(base, min(slice + 1, tile.depth));
        Moments next = load_state(ahead, 0, 0, 0);
        float next_flag = flag_at(ahead, 0, 0, 0);

        barrier();
        sums = receive_all(sums, tile, parity, p);
        if (fluid_below) { // a solid cell keeps its zeros
            store_state(moved_up(cell, -1), collide(summed(sums.below), fluid), false);
            commit(moved_up(cell, -1));
        }

        sums.below = sums.here;
        sums.here = sums.above;
        parity = BUFFERS - 1 - parity;
        p = publish(tile, parity, next, next_flag);
        fluid_below = fluid_here;
        fluid_here = tile.owner && slice + 1 < tile.depth && next_flag != SOLID;
        if (fluid_here && next_flag == NEAR_WALL)
            sums.here = add_bounce_back(sums.here, ahead, reloaded(tile, parity, p), next, fluid);
    }
}
