#include "core/simulation/placement.h"

#include <stdlib.h>

#include "core/device/self_test.h"
#include <string.h>

#include "core/simulation/benchmark.h"

// A ghost is a copy of a neighbour's cell, so all ranks store the same, in the same precision. Returns which
// of two values any of them asked for, or -1 if none did.
static int agree_on(const txf_placement *placement, const char *option, int asked, txf_error *error) {
    double wishes[] = {asked == 0, asked == 1};
    if (placement->context->world->reduce(placement->context->world, TXF_MAXIMUM, wishes, 2, error) &&
        wishes[0] > 0 && wishes[1] > 0)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s: all ranks must store the same; give it to one of them, or to none", option);
    return wishes[0] > 0 ? 0 : wishes[1] > 0 ? 1 : -1;
}

// Moments pay only where threads can share the work of expanding them.
static txf_storage faster_storage(const txf_placement *placement) {
    for (int rank = 0; rank < placement->context->world->size; rank++)
        if (!placement->context->ranks[rank].runs_tiles) return TXF_POPULATIONS;
    return TXF_MOMENTS;
}

bool txf_placement_begin(txf_placement *placement, txf_context *context, bool needs_populations,
                         txf_error *error) {
    const txf_compute_options *options = &context->options;
    placement->context = context;
    if (!txf_context_start(context, error)) return false;
    int storage = agree_on(placement, "--storage", options->storage, error);
    int precision = agree_on(placement, "--precision", options->precision, error);
    placement->storage = storage >= 0        ? (txf_storage)storage
                         : needs_populations ? TXF_POPULATIONS
                                             : faster_storage(placement);
    if (precision >= 0) placement->precision = (txf_format)precision;
    if (context->is_dry_run) return true;
    if (placement->precision == TXF_FLOAT16 && !txf_device_stores_halves(placement->context->device))
        return txf_fail(error, TXF_BAD_INPUT,
                        "the %s back end has no fp16; use --precision fp32, or another --backend",
                        placement->context->ranks[context->world->rank].backend);
    return !error->status && (placement->precision == TXF_FLOAT32 ||
                              txf_self_test(placement->context->device, TXF_FLOAT16, error));
}

txf_subdomain txf_placement_subdomain(const txf_placement *placement, const txf_setup *setup,
                                      const txf_communicator *ranks) {
    txf_subdomain subdomain =
        txf_subdomain_make(setup, ranks, placement->context->device, placement->storage);
    subdomain.precision = placement->precision;
    return subdomain;
}

// ---- Sharing the domain out

static int sharers_of(const txf_placement *placement, int rank) {
    int count = 0;
    for (int i = 0; i < placement->context->world->size; i++)
        count += txf_ranks_share_device(&placement->context->ranks[i], &placement->context->ranks[rank]);
    return count;
}

static bool are_equal(const txf_placement *placement) {
    for (int rank = 1; rank < placement->context->world->size; rank++) {
        const txf_rank_info *member = &placement->context->ranks[rank];
        if (!txf_ranks_are_alike(member, placement->context->ranks)) return false;
        if (member->adapter.is_gpu && sharers_of(placement, rank) != sharers_of(placement, 0)) return false;
    }
    return true;
}

// Each rank's cells a second, on a cube like its block, while all are at work. The caller frees them.
static double *measure_speeds(const txf_placement *placement, const txf_domain *domain, txf_error *error) {
    int side =
        (int)fmin(fmax(cbrt((double)txf_box_cells(domain->box) / placement->context->world->size), 16), 128);
    double room = txf_device_adapter(placement->context->device)->memory / 2 /
                  sharers_of(placement, placement->context->world->rank);
    txf_setup cube;
    txf_subdomain alone;
    do {
        cube = txf_benchmark_setup(side, side, side);
        alone = txf_placement_subdomain(placement, &cube, &txf_single_rank);
    } while (!(txf_flow_bytes(&alone) < room) && --side >= 16);
    double speed = 1e6 * txf_benchmark_wave(&(txf_benchmark){.subdomain = &alone}, error).flow.median;
    return txf_ranks_all_gather(placement->context->world, &speed, sizeof speed, error);
}

static bool settle_in(txf_placement *placement, const txf_setup *setup, const txf_communicator *ranks,
                      txf_error *error) {
    placement->subdomain = txf_placement_subdomain(placement, setup, ranks);
    txf_block_info own = {placement->subdomain.block, txf_solver_bytes(&placement->subdomain)};
    free(placement->blocks);
    placement->blocks = txf_ranks_all_gather(ranks, &own, sizeof own, error);
    return placement->blocks && txf_subdomain_validate(&placement->subdomain, error);
}

bool txf_placement_decompose_as(txf_placement *placement, const txf_setup *setup,
                                const txf_team_options *team, txf_error *error) {
    txf_team_disband(placement->team, error);
    placement->team = placement->context->world->form_team(placement->context->world, team, error);
    placement->idle = !placement->team;
    return placement->team ? settle_in(placement, setup, placement->team, error) : error->status == TXF_OK;
}

bool txf_placement_decompose(txf_placement *placement, const txf_setup *setup, txf_error *error) {
    txf_domain domain = txf_setup_domain(setup);
    txf_team_options team = {0};
    if (!txf_partition_agree(placement->context->world, placement->context->options.blocks, &domain,
                             team.partition.blocks, error))
        return false;
    if (placement->context->world->size == 1) return settle_in(placement, setup, &txf_single_rank, error);

    double *speeds = are_equal(placement) ? NULL : measure_speeds(placement, &domain, error);
    team.partition.speeds = speeds;
    if (team.partition.blocks[0] < 0)
        team.partition = txf_partition_choose(&domain, placement->context->world->size, speeds);
    bool ok = txf_placement_decompose_as(placement, setup, &team, error);
    free(speeds);
    return ok;
}

// ---- Memory

// The device memory that this rank would need with cells `coarsening` times as large.
static double bytes_if_coarser(const txf_placement *placement, double coarsening, int cells[3]) {
    txf_setup setup = *placement->subdomain.setup;
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = setup.cells[axis] = (int)fmax(round(setup.cells[axis] / coarsening), 1);
    txf_subdomain coarser = txf_placement_subdomain(placement, &setup, placement->subdomain.ranks);
    return txf_solver_bytes(&coarser);
}

static bool explain_misfit(const txf_placement *placement, double needed, double room, double cell,
                           txf_error *error) {
    const txf_subdomain *subdomain = &placement->subdomain;
    const txf_adapter *adapter = txf_device_adapter(subdomain->device);
    double share = isinf(needed) ? 1.0 / sharers_of(placement, subdomain->ranks->rank)
                                 : placement->blocks[subdomain->ranks->rank].bytes / needed;
    int cells[3];
    double coarsening = 1;
    while (bytes_if_coarser(placement, coarsening, cells) > 0.95 * share * room && coarsening < 1e7)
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
    return txf_fail(error, TXF_NO_DEVICE, "a lattice of %d x %d x %d %s. One of %d x %d x %d would fit%s",
                    asked[0], asked[1], asked[2], shortage, cells[0], cells[1], cells[2], remedy);
}

bool txf_placement_check_fit(const txf_placement *placement, double cell, txf_error *error) {
    const txf_communicator *ranks = placement->subdomain.ranks;
    double needed = 0, room = txf_device_usable_bytes(placement->context->device);
    for (int rank = 0; rank < ranks->size; rank++)
        if (txf_ranks_share_device(&placement->context->ranks[rank], &placement->context->ranks[ranks->rank]))
            needed += placement->blocks[rank].bytes;
    if (needed > room) explain_misfit(placement, needed, room, cell, error);
    return ranks->agree(ranks, error);
}

bool txf_placement_read_sensors(txf_placement *placement, txf_error *error) {
    txf_rank_info *now = txf_rank_info_gather(placement->subdomain.ranks, placement->context->device, error);
    if (now) memcpy(placement->context->ranks, now, (size_t)placement->subdomain.ranks->size * sizeof *now);
    free(now);
    return error->status == TXF_OK;
}

bool txf_placement_end(txf_placement *placement, txf_error *error) {
    bool ok = txf_team_disband(placement->team, error);
    free(placement->blocks);

    return ok;
}
