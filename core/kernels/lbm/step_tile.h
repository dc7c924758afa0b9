// Tile kernel: a step of the flow on moments, reading each cell once and writing it once.
// Switches: FORCE WALL_LAW
//
// A tile of threads marches up through the lattice, a thread to a column. At each slice a thread expands its
// cell and hands the populations to its neighbours in the tile. What it receives belongs to the cell below,
// here or above, so it keeps three sums; the one below is then complete. The tile's outer ring only gives.
#define MOMENTS
#include "core/kernels/lbm/bounce_back.h"
#include "core/kernels/lbm/collision.h"

#define PARAMETERS Fluid

// Populations cross y on a board in shared memory. They cross x there too, unless the lanes of a row can read
// each other's registers. A back end may ask for two BOARDS: using them in turn saves a barrier.
#ifdef HAS_SHUFFLE
#define ON_BOARD 10
#else
#define ON_BOARD 16
#endif
#define SEATS (TILE_ROWS * TILE_LANES)
#define MARGIN 64 // floats at each end, where the ring takes values that it never uses

SHARED float board[BOARDS * ON_BOARD * SEATS + 2 * MARGIN];

FN int seat(Tile tile, int turn, int i) {
    return MARGIN + (turn * ON_BOARD + i) * SEATS + tile.row * TILE_LANES + tile.lane;
}

FN void give(Tile tile, int turn, int i, float f) {
    if (i < ON_BOARD) board[seat(tile, turn, i)] = f;
}

// Population i of the thread at (-cx, -cy); `f` is this thread's.
FN float take(Tile tile, int turn, int i, int cx, int cy, float f) {
    if (i < ON_BOARD) return board[seat(tile, turn, i) - cy * TILE_LANES - cx];
#ifdef HAS_SHUFFLE
    if (cx != 0) return shuffle(f, -cx);
#endif
    return f;
}

STRUCT(Column) { Moments below, here, above; };

FN Column receive(Column sums, int cx, int cy, int cz, float both, float excess) {
    if (cz < 0) sums.below = add_pair(sums.below, cx, cy, cz, both, excess);
    if (cz == 0) sums.here = add_pair(sums.here, cx, cy, cz, both, excess);
    if (cz > 0) sums.above = add_pair(sums.above, cx, cy, cz, both, excess);
    return sums;
}

FN Column receive_all(Column sums, Tile tile, int turn, Populations p) {
#define TAKE(i, opposite, cx, cy, cz) p.f[i] = take(tile, turn, i, cx, cy, p.f[i])
    EACH_LINK(TAKE);
    sums.above = empty_sum();
#define PAIR(i, j, cx, cy, cz) sums = receive(sums, cx, cy, cz, p.f[i] + p.f[j], p.f[i] - p.f[j])
    EACH_PAIR(PAIR);
#define SINGLE(i, opposite, cx, cy, cz) sums = receive(sums, 0, 0, cz, p.f[i], 0.0f)
    LINKS_Z(SINGLE);
    AT_REST(SINGLE);
    return sums;
}

// Expands a cell, and puts on the board the populations that cross by it.
FN Populations offer(Tile tile, int turn, Moments m, float kind) {
    Populations p = expand(m, kind == SOLID);
    if (BOARDS == 1) barrier();
#define GIVE(i, opposite, cx, cy, cz) give(tile, turn, i, p.f[i])
    EACH_LINK(GIVE);
    return p;
}

// The same populations again. To read them from the board, near a wall, frees their registers everywhere.
FN Populations offered(Tile tile, int turn, Populations p) {
#define TAKE_BACK(i, opposite, cx, cy, cz) p.f[i] = take(tile, turn, i, 0, 0, p.f[i])
    EACH_LINK(TAKE_BACK);
    return p;
}

FN void kernel(Cell foot, Tile tile, Fluid fluid) {
    Column sums;
    sums.below = sums.here = empty_sum();
    int turn = 0;
    // Both are false for a cell that is another thread's to compute.
    bool fluid_below = false, fluid_here = false;
    Populations p = offer(tile, turn, load_state(foot, 0, 0, -1), kind_at(foot, 0, 0, -1));

    UNROLL_TWICE
    for (int slice = -1; slice <= tile.depth; slice++) {
        // Ask for the next slice now, and it arrives while this one is worked on.
        Cell cell = moved_up(foot, slice), ahead = moved_up(foot, min(slice + 1, tile.depth));
        Moments next = load_state(ahead, 0, 0, 0);
        float next_kind = kind_at(ahead, 0, 0, 0);

        barrier();
        sums = receive_all(sums, tile, turn, p);
        if (fluid_below) { // a solid cell keeps its zeros
            store_state(moved_up(cell, -1), collide(summed(sums.below), fluid), false);
            commit(moved_up(cell, -1));
        }

        sums.below = sums.here;
        sums.here = sums.above;
        turn = BOARDS - 1 - turn;
        p = offer(tile, turn, next, next_kind);
        fluid_below = fluid_here;
        fluid_here = tile.owner && slice + 1 < tile.depth && next_kind != SOLID;
        if (fluid_here && next_kind == NEAR_WALL)
            sums.here = add_bounced(sums.here, ahead, offered(tile, turn, p), next, fluid);
    }
}
