#include "tools/bench/scaling.h"

#include "core/simulation/benchmark.h"
#include "core/simulation/show.h"
#include "core/solver/state.h"
#include "tools/bench/prediction.h"

typedef enum exchange_mode {
    NO_EXCHANGE, // each rank steps a periodic lattice like its block, and exchanges nothing
    OVERLAPPED,  // as in a run
    SEQUENTIAL,  // computation and halo exchange do not overlap
} exchange_mode;

typedef struct bench {
    txf_placement *placement;
    int world_size;
    txf_exchange_times meter;
    txf_exchange_path path; // the first that the next team tries
    bool warm;
    txf_error *error;
} bench;

// Ranks that take no part get zeros. Rank 0, which prints, always does.
static txf_timing time_team(bench *b, txf_setup setup, txf_partition grid, exchange_mode mode) {
    txf_placement *placement = b->placement;
    bool loopback = mode != NO_EXCHANGE && txf_partition_size(&grid) == 1;
    txf_team_options team = {grid, b->path, {false, loopback, loopback}, mode == SEQUENTIAL, &b->meter};
    bool placed = txf_placement_decompose_as(placement, &setup, &team, b->error) && !placement->idle;
    if (!placed || !txf_placement_check_fit(placement, 0, b->error)) return (txf_timing){0};

    txf_box box = placement->subdomain.block;
    txf_setup own = txf_benchmark_setup(txf_box_size(box, 0), txf_box_size(box, 1), txf_box_size(box, 2));
    txf_subdomain alone = txf_placement_subdomain(placement, &own, &txf_single_rank);
    txf_benchmark benchmark = {.subdomain = mode == NO_EXCHANGE ? &alone : &placement->subdomain,
                               .together = placement->team,
                               .meter = &b->meter,
                               .warm = b->warm};
    b->warm = true;
    return txf_benchmark_wave(&benchmark, b->error).timing;
}

static double compute_of(txf_timing timing) {
    const txf_exchange_times *parts = &timing.parts;
    return timing.median - (parts->gather + parts->readback + parts->network + parts->upload);
}

// The fastest path that the last team took. Rank 0 is in every team, and tells the others.
static txf_exchange_path path_taken(const bench *b) {
    const txf_communicator *world = b->placement->context->world, *team = b->placement->team;
    txf_exchange_path path =
        team && team->has_used[TXF_CUDA_AWARE_MPI] ? TXF_CUDA_AWARE_MPI : TXF_DEVICE_MEMORY;
    while (team && path < TXF_HOST_MPI && !team->has_used[path]) path++;
    world->broadcast(world, &path, sizeof path, b->error);
    return path;
}

// Prints a row, unless there has been an error. Its efficiency is the ideal time over its own.
static txf_timing row(bench *b, txf_setup setup, txf_partition grid, exchange_mode mode, double ideal) {
    static const char *const names[] = {
        [NO_EXCHANGE] = "none", [OVERLAPPED] = "overlapped", [SEQUENTIAL] = "in turn"};
    txf_timing t = time_team(b, setup, grid, mode);
    b->path = path_taken(b);
    if (b->error->status) return t;
    char blocks[48];
    snprintf(blocks, sizeof blocks, "%dx%dx%d", grid.blocks[0], grid.blocks[1], grid.blocks[2]);
    printf("%5d  %-8s %-10s %-8s %9.3f %9.3f %8.3f %8.3f %8.3f %8.3f %10.1f %9.0f%%\n",
           txf_partition_size(&grid), blocks, names[mode],
           mode == NO_EXCHANGE ? "" : txf_exchange_path_names[b->path], 1e3 * t.median, 1e3 * compute_of(t),
           1e3 * t.parts.gather, 1e3 * t.parts.readback, 1e3 * t.parts.network, 1e3 * t.parts.upload,
           (double)txf_box_cells(txf_setup_domain(&setup).box) / t.median / 1e6,
           mode == NO_EXCHANGE ? 100 : 100 * ideal / t.median);
    return t;
}

static void heading(const char *title, int side, const char *rest) {
    printf("\n%s: %d x %d x %d cells %s.\n", title, side, side, side, rest);
    puts("Ranks  Blocks   Exchange   Path          Step   Compute   Gather Readback  Network   Upload      "
         "MLUPS "
         "Efficiency");
}

// Prints a row for each path that the ranks can take, and then one for MPI without overlap, whose timing it
// returns.
static txf_timing exchange_rows(bench *b, txf_setup setup, txf_partition grid, double ideal) {
    b->path = b->placement->context->options.exchange;
    for (;; b->path = b->path == TXF_CUDA_AWARE_MPI ? TXF_DEVICE_MEMORY : b->path + 1) {
        row(b, setup, grid, OVERLAPPED, ideal);
        if (b->path == TXF_HOST_MPI || b->error->status) return row(b, setup, grid, SEQUENTIAL, ideal);
    }
}

// 1, 2, 4 and so on, and then all.
static int next_count(int ranks, int all) { return ranks < all && 2 * ranks > all ? all : 2 * ranks; }

// A 2D decomposition over y and z, as square as possible.
static txf_partition square_grid(int ranks) {
    int rows = (int)sqrt(ranks);
    while (ranks % rows) rows--;
    return (txf_partition){.blocks = {1, rows, ranks / rows}};
}

// Returns what one rank measured.
static txf_costs weak_scaling(bench *b, int side) {
    heading("Weak scaling", side, "a rank. Efficiency is against as many separate runs at once");
    txf_costs costs = {0};
    for (int ranks = 1; ranks <= b->world_size; ranks = next_count(ranks, b->world_size)) {
        txf_partition grid = square_grid(ranks);
        txf_setup setup = txf_benchmark_setup(side, side * grid.blocks[1], side * grid.blocks[2]);
        txf_timing t = exchange_rows(b, setup, grid, row(b, setup, grid, NO_EXCHANGE, 0).median);
        double halo = 4.0 * side * side;
        bool halves = b->placement->precision == TXF_FLOAT16 &&
                      txf_device_transfers_halves(b->placement->context->device);
        double bytes = (halves ? 2 : 4) * txf_state_face_channels(b->placement->storage);
        if (ranks == 1)
            costs = (txf_costs){compute_of(t) / pow(side, 3), t.parts.gather / halo, t.parts.readback / halo,
                                t.parts.upload / halo, bytes};
    }
    return costs;
}

static void strong_scaling(bench *b, int side) {
    heading("Strong scaling", side, "in all. Efficiency is against one rank with no exchange");
    txf_setup setup = txf_benchmark_setup(side, side, side);
    txf_domain domain = txf_setup_domain(&setup);
    double unsplit = row(b, setup, square_grid(1), NO_EXCHANGE, 0).median;
    for (int ranks = 1; ranks <= b->world_size; ranks = next_count(ranks, b->world_size)) {
        txf_partition grid = txf_partition_choose(&domain, ranks, NULL);
        exchange_rows(b, setup, grid, unsplit / txf_partition_size(&grid));
    }
}

bool txf_bench_scaling(txf_placement *placement, int size, int block, txf_error *error) {
    txf_partition grid = square_grid(placement->context->world->size);
    txf_setup setup = txf_benchmark_setup(block, block * grid.blocks[1], block * grid.blocks[2]);
    if (!txf_placement_decompose_as(placement, &setup, &(txf_team_options){.partition = grid}, error))
        return false;
    txf_placement_show(placement);
    printf("Times are ms a step: the median of %d timings, split by what the hosts were doing. One rank "
           "exchanges its\ny and z faces with itself.\n",
           TXF_TIMINGS);

    bench b = {placement, placement->context->world->size, .error = error};
    txf_costs costs = weak_scaling(&b, block);
    if (!error->status) strong_scaling(&b, size);
    if (!error->status && placement->context->world->rank == 0) txf_prediction_show(&costs, block);
    txf_team_free(placement->team, error); // it points at b.meter, which goes out of scope
    placement->team = NULL;
    return error->status == TXF_OK;
}
