// Tile kernel: a step of the flow on moments, reading each cell once and writing it once.
// Switches: FORCE
//
// A tile of threads marches up through the lattice, a thread to a column. At each slice a thread expands its
// cell and hands the populations to its neighbours in the tile. What it receives belongs to the cell below,
// here or above, so it keeps three sums; the one below is then complete. The tile's outer ring only gives.
#define MOMENTS
#include "core/kernels/collision.h"
#include "core/kernels/walls.h"

#define PARAMETERS Fluid

// Populations cross y on a board in shared memory. They cross x there too, unless the lanes of a row can read
// each other's registers. Then there is room for two boards, and using them in turn saves a barrier.
#ifdef HAS_SHUFFLE
#define ON_BOARD 10
#define BOARDS 2
#else
#define ON_BOARD 16
#define BOARDS 1
#endif
#define SEATS (TILE_ROWS * TILE_LANES)

SHARED float board[BOARDS * ON_BOARD * SEATS];

FN void give(Tile tile, int turn, int i, float f) {
    if (i < ON_BOARD) board[(turn * ON_BOARD + i) * SEATS + tile.row * TILE_LANES + tile.lane] = f;
}

// Population i of the thread at (-cx, -cy); `f` is this thread's. The ring gets values that it never uses.
FN float take(Tile tile, int turn, int i, int cx, int cy, float f) {
    int seat = min(max(tile.row, 1), TILE_ROWS - 2) * TILE_LANES + min(max(tile.lane, 1), TILE_LANES - 2);
    if (i < ON_BOARD) return board[(turn * ON_BOARD + i) * SEATS + seat - cy * TILE_LANES - cx];
#ifdef HAS_SHUFFLE
    if (cx != 0) return shuffle(f, tile.lane - cx);
#endif
    return f;
}

STRUCT(Column) { Moments below, here, above; };

FN Column receive(Column sums, int cx, int cy, int cz, float f) {
    if (cz < 0) sums.below = add(sums.below, cx, cy, cz, f);
    if (cz == 0) sums.here = add(sums.here, cx, cy, cz, f);
    if (cz > 0) sums.above = add(sums.above, cx, cy, cz, f);
    return sums;
}

FN void kernel(Cell foot, Tile tile, Fluid fluid) {
    Column sums;
    sums.below = sums.here = empty_sum();
    Moments next = load_state(foot, 0, 0, -1);
    float next_kind = kind_at(foot, 0, 0, -1), kind_below = SOLID;
    int turn = 0;

    UNROLL_TWICE
    for (int slice = -1; slice <= tile.depth; slice++) {
        Cell cell = moved_up(foot, slice);
        float kind = next_kind;
        Populations p = expand(next, kind == SOLID);
        if (slice < tile.depth) { // ask for the next slice now, and it arrives while this one is worked on
            next = load_state(cell, 0, 0, 1);
            next_kind = kind_at(cell, 0, 0, 1);
        }
        bool owned = tile.owner && slice >= 0 && slice < tile.depth;
        if (owned && kind == NEAR_WALL) sums.here = add_bounced(sums.here, cell, p);

        if (BOARDS == 1) barrier();
#define GIVE(i, opposite, cx, cy, cz) give(tile, turn, i, p.f[i])
        EACH_LINK(GIVE);
        barrier();
        sums.above = empty_sum();
#define TAKE(i, opposite, cx, cy, cz) sums = receive(sums, cx, cy, cz, take(tile, turn, i, cx, cy, p.f[i]))
        EACH_DIRECTION(TAKE);

        if (tile.owner && slice > 0 && kind_below != SOLID) { // a solid cell keeps its zeros
            store_state(moved_up(cell, -1), collide(summed(sums.below), fluid), false);
            commit(moved_up(cell, -1));
        }
        sums.below = sums.here;
        sums.here = sums.above;
        kind_below = kind;
        turn = BOARDS - 1 - turn;
    }
}
