#include "core/simulation/placement.h"

#include <stdlib.h>
#include <string.h>

#include "core/device/self_test.h"
#include "core/simulation/benchmark.h"

// A ghost cell is a copy of a neighbour's cell, so all ranks need the same storage and precision. Returns
// which of two values any rank asked for, or -1 if none did.
static int agree_on(const txf_communicator *world, const char *option, int asked, txf_error *error) {
    double votes[] = {asked == 0, asked == 1};
    if (world->reduce(world, TXF_MAXIMUM, votes, 2, error) && votes[0] > 0 && votes[1] > 0)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s: all ranks must store the same; give it to one of them, or to none", option);
    return votes[0] > 0 ? 0 : votes[1] > 0 ? 1 : -1;
}

// Moment storage is faster only where a work group can expand them to populations in shared memory.
static txf_storage faster_storage(const txf_context *context) {
    for (int rank = 0; rank < context->world->size; rank++)
        if (!context->ranks[rank].runs_tiles) return TXF_POPULATIONS;
    return TXF_MOMENTS;
}

bool txf_placement_begin(txf_placement *p, txf_context *context, bool needs_populations, txf_error *error) {
    const txf_compute_options *options = &context->options;
    p->context = context;
    if (!txf_context_start(context, error)) return false;
    int storage = agree_on(context->world, "--storage", options->storage, error);
    int precision = agree_on(context->world, "--precision", options->precision, error);
    p->storage = storage >= 0        ? (txf_storage)storage
                 : needs_populations ? TXF_POPULATIONS
                                     : faster_storage(context);
    if (precision >= 0) p->precision = (txf_format)precision;
    if (context->is_dry_run) return true;
    if (p->precision == TXF_FLOAT16 && !txf_device_stores_halves(context->device))
        return txf_fail(error, TXF_BAD_INPUT,
                        "the %s back end has no fp16; use --precision fp32, or another --backend",
                        context->ranks[context->world->rank].backend);
    return !error->status &&
           (p->precision == TXF_FLOAT32 || txf_self_test(context->device, TXF_FLOAT16, error));
}

txf_subdomain txf_placement_subdomain(const txf_placement *p, const txf_setup *setup,
                                      const txf_communicator *ranks) {
    txf_subdomain subdomain = txf_subdomain_make(setup, ranks, p->context->device, p->storage);
    subdomain.precision = p->precision;
    return subdomain;
}

// ---- Domain decomposition

static bool ranks_are_equal(const txf_context *context) {
    for (int rank = 1; rank < context->world->size; rank++) {
        const txf_rank_info *info = &context->ranks[rank];
        if (!txf_ranks_are_alike(info, context->ranks)) return false;
        if (info->adapter.is_gpu && txf_context_sharers(context, rank) != txf_context_sharers(context, 0))
            return false;
    }
    return true;
}

// Each rank's cell updates a second, on a cube like its block, with all at work. The caller frees them.
static double *measure_speeds(const txf_placement *p, const txf_communicator *ranks, double cells,
                              bool is_rough, txf_error *error) {
    const txf_context *context = p->context;
    int side = (int)fmin(fmax(cbrt(cells / ranks->size), 16),
                         txf_device_adapter(context->device)->is_gpu ? 256 : 128);
    double room =
        txf_device_adapter(context->device)->memory / 2 / txf_context_sharers(context, context->world->rank);
    txf_setup cube;
    txf_subdomain alone;
    do {
        cube = txf_benchmark_setup(side, side, side);
        alone = txf_placement_subdomain(p, &cube, &txf_single_rank);
    } while (!(txf_flow_bytes(&alone) < room) && --side >= 16);
    double speed =
        1e6 *
        txf_benchmark_wave(&(txf_benchmark){.subdomain = &alone, .is_rough = is_rough}, error).flow.median;
    return txf_ranks_all_gather(ranks, &speed, sizeof speed, error);
}

static bool assign_subdomain(txf_placement *p, const txf_setup *setup, const txf_communicator *ranks,
                             txf_error *error) {
    p->subdomain = txf_placement_subdomain(p, setup, ranks);
    txf_block_info own = {p->subdomain.block, txf_solver_bytes(&p->subdomain)};
    free(p->blocks);
    p->blocks = txf_ranks_all_gather(ranks, &own, sizeof own, error);
    return p->blocks && txf_subdomain_validate(&p->subdomain, error);
}

bool txf_placement_decompose_as(txf_placement *p, const txf_setup *setup, const txf_team_options *team,
                                txf_error *error) {
    txf_team_free(p->team, error);
    p->team = p->context->world->form_team(p->context->world, team, error);
    p->idle = !p->team;
    return p->team ? assign_subdomain(p, setup, p->team, error) : error->status == TXF_OK;
}

bool txf_placement_decompose(txf_placement *p, const txf_setup *setup, txf_error *error) {
    const txf_context *context = p->context;
    txf_domain domain =
        txf_setup_domain(setup); // all levels have one grid of ranks, which must suit the smallest
    for (const txf_setup *level = setup->coarser; level; level = level->coarser)
        for (int axis = 0; axis < 3; axis++)
            domain.box.hi[axis] = txf_min(domain.box.hi[axis], level->cells[axis] * (level->coarser ? 1 : 2));
    txf_team_options team = {.path = context->options.exchange};
    if (!txf_partition_agree(context->world, context->options.blocks, &domain, team.partition.blocks, error))
        return false;
    if (context->world->size == 1) return assign_subdomain(p, setup, &txf_single_rank, error);

    double *speeds = ranks_are_equal(context)
                         ? NULL
                         : measure_speeds(p, context->world, txf_setup_updates(setup, 1), false, error);
    team.partition.speeds = speeds;
    if (team.partition.blocks[0] < 0)
        team.partition = txf_partition_choose(&domain, context->world->size, speeds);
    bool ok = txf_placement_decompose_as(p, setup, &team, error);
    free(speeds);
    return ok;
}

double txf_placement_measure_speed(const txf_placement *p, txf_error *error) {
    const txf_communicator *ranks = p->subdomain.ranks;
    double *speeds = measure_speeds(p, ranks, txf_setup_updates(p->subdomain.setup, 1), true, error), sum = 0;
    for (int rank = 0; speeds && rank < ranks->size; rank++) sum += speeds[rank];
    free(speeds);
    return sum;
}

// ---- Memory

// The device memory that this rank would need with cells `coarsening` times as large.
static double bytes_if_coarser(const txf_placement *p, double coarsening, int cells[3]) {
    txf_setup levels[TXF_MAX_LEVELS], *next = levels;
    for (const txf_setup *setup = p->subdomain.setup; setup; setup = setup->coarser, next++) {
        *next = *setup;
        next->coarser = setup->coarser ? next + 1 : NULL;
        for (int axis = 0; axis < 3; axis++)
            next->cells[axis] = (int)fmax(round(setup->cells[axis] / coarsening), setup->coarser ? 2 : 1);
    }
    memcpy(cells, levels->cells, sizeof levels->cells);
    txf_subdomain coarser = txf_placement_subdomain(p, levels, p->subdomain.ranks);
    return txf_solver_bytes(&coarser);
}

static bool explain_shortage(const txf_placement *p, double needed, double room, double cell,
                             txf_error *error) {
    const txf_subdomain *subdomain = &p->subdomain;
    const txf_adapter *adapter = txf_device_adapter(subdomain->device);
    double share = isinf(needed) ? 1.0 / txf_context_sharers(p->context, subdomain->ranks->rank)
                                 : p->blocks[subdomain->ranks->rank].bytes / needed;
    int cells[3];
    double coarsening = 1;
    while (bytes_if_coarser(p, coarsening, cells) > 0.95 * share * room && coarsening < 1e7)
        coarsening *= 1.01;
    char shortage[256], remedy[64] = "";
    if (isinf(needed))
        snprintf(shortage, sizeof shortage, "is more than the largest texture of %s can hold", adapter->name);
    else
        snprintf(shortage, sizeof shortage, "needs %.4g GB of %s, which has %.4g GB free", needed / 1e9,
                 adapter->name, adapter->memory / 1e9);
    if (cell > 0)
        snprintf(remedy, sizeof remedy, ": the same domain with a cell of %.3g m", cell * coarsening);
    const int *asked = subdomain->setup->cells;
    return txf_fail(error, TXF_NO_DEVICE, "a %s of %d x %d x %d %s. One of %d x %d x %d would fit%s",
                    subdomain->setup->coarser ? "nest with a finest level" : "lattice", asked[0], asked[1],
                    asked[2], shortage, cells[0], cells[1], cells[2], remedy);
}

bool txf_placement_check_fit(const txf_placement *p, double cell, txf_error *error) {
    const txf_communicator *ranks = p->subdomain.ranks;
    double needed = 0, room = txf_device_usable_bytes(p->context->device);
    for (int rank = 0; rank < ranks->size; rank++)
        if (txf_ranks_share_device(&p->context->ranks[rank], &p->context->ranks[ranks->rank]))
            needed += p->blocks[rank].bytes;
    if (needed > room) explain_shortage(p, needed, room, cell, error);
    return ranks->agree(ranks, error);
}

bool txf_placement_read_sensors(txf_placement *p, txf_error *error) {
    txf_rank_info *now = txf_rank_info_gather(p->subdomain.ranks, p->context->device, error);
    if (now) memcpy(p->context->ranks, now, (size_t)p->subdomain.ranks->size * sizeof *now);
    free(now);
    return error->status == TXF_OK;
}

bool txf_placement_end(txf_placement *p, txf_error *error) {
    bool ok = txf_team_free(p->team, error);
    free(p->blocks);
    return ok;
}
