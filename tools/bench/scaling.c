#include "tools/bench/scaling.h"

#include "core/simulation/benchmark.h"
#include "core/simulation/show.h"
#include "tools/bench/prediction.h"

typedef enum manner {
    APART,      // each rank steps a periodic lattice like its block, and exchanges nothing
    OVERLAPPED, // as in a run
    IN_TURN,
} manner;

typedef struct bench {
    txf_placement *placement;
    txf_exchange_times meter;
    bool warm;
    txf_error *error;
} bench;

// Ranks that take no part get zeros. Rank 0, which prints, always does.
static txf_timing time_team(bench *b, txf_setup setup, txf_partition partition, manner how) {
    txf_placement *placement = b->placement;
    bool loops_back = how != APART && txf_partition_size(&partition) == 1;
    txf_team_options team = {partition, {false, loops_back, loops_back}, how == IN_TURN, &b->meter};
    bool placed = txf_placement_decompose_as(placement, &setup, &team, b->error) && !placement->idle;
    if (!placed || !txf_placement_check_fit(placement, 0, b->error)) return (txf_timing){0};

    txf_box block = placement->subdomain.block;
    txf_setup own =
        txf_benchmark_setup(txf_box_size(block, 0), txf_box_size(block, 1), txf_box_size(block, 2));
    txf_subdomain alone = txf_placement_subdomain(placement, &own, &txf_single_rank);
    txf_benchmark trial = {.subdomain = how == APART ? &alone : &placement->subdomain,
                           .together = placement->team,
                           .meter = &b->meter,
                           .warm = b->warm};
    b->warm = true;
    return txf_benchmark_wave(&trial, b->error).timing;
}

static double compute_of(txf_timing timing) {
    const txf_exchange_times *parts = &timing.parts;
    return timing.median - (parts->gather + parts->readback + parts->network + parts->upload);
}

// Prints a row, unless there has been an error. Its efficiency is the ideal time over its own.
static txf_timing row(bench *b, txf_setup setup, txf_partition partition, manner how, double ideal) {
    static const char *const names[] = {[APART] = "none", [OVERLAPPED] = "overlapped", [IN_TURN] = "in turn"};
    txf_timing t = time_team(b, setup, partition, how);
    if (b->error->status) return t;
    char blocks[48];
    snprintf(blocks, sizeof blocks, "%dx%dx%d", partition.blocks[0], partition.blocks[1],
             partition.blocks[2]);
    printf("%5d  %-8s %-10s %9.3f %9.3f %8.3f %8.3f %8.3f %8.3f %10.1f %9.0f%%\n",
           txf_partition_size(&partition), blocks, names[how], 1e3 * t.median, 1e3 * compute_of(t),
           1e3 * t.parts.gather, 1e3 * t.parts.readback, 1e3 * t.parts.network, 1e3 * t.parts.upload,
           (double)txf_box_cells(txf_setup_domain(&setup).box) / t.median / 1e6,
           how == APART ? 100 : 100 * ideal / t.median);
    return t;
}

static void heading(const char *title, int side, const char *rest) {
    printf("\n%s: %d x %d x %d cells %s.\n", title, side, side, side, rest);
    puts("Ranks  Blocks   Exchange        Step   Compute   Gather Readback  Network   Upload      MLUPS "
         "Efficiency");
}

// Both ways to exchange. Returns the timing in turn.
static txf_timing exchange_rows(bench *b, txf_setup setup, txf_partition partition, double ideal) {
    row(b, setup, partition, OVERLAPPED, ideal);
    return row(b, setup, partition, IN_TURN, ideal);
}

// 1, 2, 4 and so on, and then all.
static int next_count(int ranks, int all) { return ranks < all && 2 * ranks > all ? all : 2 * ranks; }

// As square as it can be, across y and z.
static txf_partition sheet_of(int ranks) {
    int rows = (int)sqrt(ranks);
    while (ranks % rows) rows--;
    return (txf_partition){.blocks = {1, rows, ranks / rows}};
}

// Returns what one rank measured.
static txf_costs scale_weakly(bench *b, int side) {
    heading("Weak scaling", side, "a rank. Efficiency is against as many separate runs at once");
    txf_costs costs = {0};
    for (int ranks = 1, all = b->placement->context->world->size; ranks <= all;
         ranks = next_count(ranks, all)) {
        txf_partition grid = sheet_of(ranks);
        txf_setup setup = txf_benchmark_setup(side, side * grid.blocks[1], side * grid.blocks[2]);
        txf_timing t = exchange_rows(b, setup, grid, row(b, setup, grid, APART, 0).median);
        double faces = 4.0 * side * side;
        if (ranks == 1)
            costs =
                (txf_costs){compute_of(t) / pow(side, 3), t.parts.gather / faces, t.parts.readback / faces,
                            t.parts.upload / faces,
                            (double)sizeof(float) *
                                (b->placement->storage == TXF_MOMENTS ? MOMENT_CHANNELS : TXF_MAX_CROSSING)};
    }
    return costs;
}

static void scale_strongly(bench *b, int side) {
    heading("Strong scaling", side, "in all. Efficiency is against one rank with no exchange");
    txf_setup setup = txf_benchmark_setup(side, side, side);
    txf_domain domain = txf_setup_domain(&setup);
    double unsplit = row(b, setup, sheet_of(1), APART, 0).median;
    for (int ranks = 1, all = b->placement->context->world->size; ranks <= all;
         ranks = next_count(ranks, all)) {
        txf_partition grid = txf_partition_choose(&domain, ranks, NULL);
        exchange_rows(b, setup, grid, unsplit / txf_partition_size(&grid));
    }
}

bool txf_bench_scaling(txf_placement *placement, int size, int block, txf_error *error) {
    txf_team_options all = {.partition = sheet_of(placement->context->world->size)};
    txf_setup setup =
        txf_benchmark_setup(block, block * all.partition.blocks[1], block * all.partition.blocks[2]);
    if (!txf_placement_decompose_as(placement, &setup, &all, error)) return false;
    txf_placement_show(placement);
    printf("Times are ms a step: the median of %d timings, split by what the hosts were doing. One rank "
           "exchanges its\n"
           "y and z faces with itself, through the host and MPI.\n",
           TXF_TIMINGS);

    bench b = {.placement = placement, .error = error};
    txf_costs costs = scale_weakly(&b, block);
    if (!error->status) scale_strongly(&b, size);
    if (!error->status && placement->context->world->rank == 0) txf_prediction_show(&costs, block);
    txf_team_disband(placement->team, error); // it adds to a meter that is about to go
    placement->team = NULL;
    return error->status == TXF_OK;
}
