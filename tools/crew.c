#include "tools/crew.h"

#include <stdlib.h>

#include "core/device/self_test.h"
#include "tools/library/backends.h"
#include "tools/trial.h"

// A ghost is a copy of a neighbour's cell, so all ranks store the same, in the same precision. Returns which
// of two values any of them asked for, or -1 if none did.
static int agree_on(const txf_crew *crew, const char *option, int asked, txf_error *error) {
    double wishes[] = {asked == 0, asked == 1};
    if (crew->world->reduce(crew->world, TXF_MAXIMUM, wishes, 2, error) && wishes[0] > 0 && wishes[1] > 0)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s: all ranks must store the same; give it to one of them, or to none", option);
    return wishes[0] > 0 ? 0 : wishes[1] > 0 ? 1 : -1;
}

// Moments pay only where threads can share the work of expanding them.
static txf_storage faster_storage(const txf_crew *crew) {
    for (int rank = 0; rank < crew->world->size; rank++)
        if (!crew->members[rank].runs_tiles) return TXF_POPULATIONS;
    return TXF_MOMENTS;
}

bool txf_crew_gather(txf_crew *crew, const txf_communicator *world, const txf_options *options,
                     bool needs_populations, txf_error *error) {
    crew->world = world;
    crew->device =
        txf_device_choose(txf_backends, options->backend, options->device, world->local_rank, error);
    if (crew->device && txf_self_test(crew->device, TXF_FLOAT32, error))
        crew->members = txf_roster_take(world, crew->device, error);
    if (!crew->members) return false;
    int storage = agree_on(crew, "--storage", options->storage, error);
    int precision = agree_on(crew, "--precision", options->precision, error);
    crew->storage = storage >= 0        ? (txf_storage)storage
                    : needs_populations ? TXF_POPULATIONS
                                        : faster_storage(crew);
    if (precision >= 0) crew->precision = (txf_format)precision;
    if (crew->precision == TXF_FLOAT16 && !txf_device_stores_halves(crew->device))
        return txf_fail(error, TXF_BAD_INPUT,
                        "the %s back end has no fp16; use --precision fp32, or another --backend",
                        crew->members[world->rank].backend);
    return !error->status &&
           (crew->precision == TXF_FLOAT32 || txf_self_test(crew->device, TXF_FLOAT16, error));
}

txf_site txf_crew_site(const txf_crew *crew, const txf_setup *setup, const txf_communicator *ranks) {
    txf_site site = txf_site_make(setup, ranks, crew->device, crew->storage);
    site.precision = crew->precision;
    return site;
}

// ---- Sharing the domain out

static int sharers_of(const txf_crew *crew, int rank) {
    int count = 0;
    for (int i = 0; i < crew->world->size; i++)
        count += txf_members_share(&crew->members[i], &crew->members[rank]);
    return count;
}

static bool are_equal(const txf_crew *crew) {
    for (int rank = 1; rank < crew->world->size; rank++) {
        const txf_member *member = &crew->members[rank];
        if (!txf_members_alike(member, crew->members)) return false;
        if (member->adapter.is_gpu && sharers_of(crew, rank) != sharers_of(crew, 0)) return false;
    }
    return true;
}

// Each rank's cells a second, on a cube like its block, while all are at work. The caller frees them.
static double *measure_speeds(const txf_crew *crew, const txf_domain *domain, txf_error *error) {
    int side = (int)fmin(fmax(cbrt((double)txf_box_cells(domain->box) / crew->world->size), 16), 128);
    double room = txf_device_adapter(crew->device)->memory / 2 / sharers_of(crew, crew->world->rank);
    txf_setup cube;
    txf_site alone;
    do {
        cube = txf_trial_setup(side, side, side);
        alone = txf_crew_site(crew, &cube, &txf_single_rank);
    } while (!(txf_flow_bytes(&alone) < room) && --side >= 16);
    double speed = 1e6 * txf_trial_wave(&(txf_trial){.site = &alone}, error).flow.median;
    return txf_ranks_gather(crew->world, &speed, sizeof speed, error);
}

static bool settle_in(txf_crew *crew, const txf_setup *setup, const txf_communicator *ranks,
                      txf_error *error) {
    crew->site = txf_crew_site(crew, setup, ranks);
    txf_share own = {crew->site.block, txf_solver_bytes(&crew->site)};
    free(crew->shares);
    crew->shares = txf_ranks_gather(ranks, &own, sizeof own, error);
    return crew->shares && txf_site_validate(&crew->site, error);
}

bool txf_crew_place_on(txf_crew *crew, const txf_setup *setup, const txf_team_options *team,
                       txf_error *error) {
    txf_team_disband(crew->team, error);
    crew->team = txf_team_form(crew->world, team, error);
    crew->idle = !crew->team;
    return crew->team ? settle_in(crew, setup, crew->team, error) : error->status == TXF_OK;
}

bool txf_crew_place(txf_crew *crew, const txf_setup *setup, const txf_options *options, txf_error *error) {
    txf_domain domain = txf_setup_domain(setup);
    txf_team_options team = {0};
    if (!txf_partition_agree(crew->world, options->blocks, &domain, team.partition.blocks, error))
        return false;
    if (crew->world->size == 1) return settle_in(crew, setup, &txf_single_rank, error);

    double *speeds = are_equal(crew) ? NULL : measure_speeds(crew, &domain, error);
    team.partition.speeds = speeds;
    if (team.partition.blocks[0] < 0)
        team.partition = txf_partition_choose(&domain, crew->world->size, speeds);
    bool ok = txf_crew_place_on(crew, setup, &team, error);
    free(speeds);
    return ok;
}

// ---- Memory

// The device memory that this rank would need with cells `coarsening` times as large.
static double bytes_if_coarser(const txf_crew *crew, double coarsening, int cells[3]) {
    txf_setup setup = *crew->site.setup;
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = setup.cells[axis] = (int)fmax(round(setup.cells[axis] / coarsening), 1);
    txf_site coarser = txf_crew_site(crew, &setup, crew->site.ranks);
    return txf_solver_bytes(&coarser);
}

static bool explain_misfit(const txf_crew *crew, double needed, double room, double cell, txf_error *error) {
    const txf_site *site = &crew->site;
    const txf_adapter *adapter = txf_device_adapter(site->device);
    double share = isinf(needed) ? 1.0 / sharers_of(crew, site->ranks->rank)
                                 : crew->shares[site->ranks->rank].bytes / needed;
    int cells[3];
    double coarsening = 1;
    while (bytes_if_coarser(crew, coarsening, cells) > 0.95 * share * room && coarsening < 1e7)
        coarsening *= 1.01;
    char shortage[256], remedy[64] = "";
    if (isinf(needed))
        snprintf(shortage, sizeof shortage, "is more than the largest texture of %s can hold", adapter->name);
    else
        snprintf(shortage, sizeof shortage, "needs %.4g GB of %s, which has %.4g GB free", needed / 1e9,
                 adapter->name, adapter->memory / 1e9);
    if (cell > 0)
        snprintf(remedy, sizeof remedy, ": the same domain with a cell of %.3g m", cell * coarsening);
    const int *asked = site->setup->cells;
    return txf_fail(error, TXF_NO_DEVICE, "a lattice of %d x %d x %d %s. One of %d x %d x %d would fit%s",
                    asked[0], asked[1], asked[2], shortage, cells[0], cells[1], cells[2], remedy);
}

bool txf_crew_check_fit(const txf_crew *crew, double cell, txf_error *error) {
    const txf_communicator *ranks = crew->site.ranks;
    double needed = 0, room = txf_device_room(crew->device);
    for (int rank = 0; rank < ranks->size; rank++)
        if (txf_members_share(&crew->members[rank], &crew->members[ranks->rank]))
            needed += crew->shares[rank].bytes;
    if (needed > room) explain_misfit(crew, needed, room, cell, error);
    return ranks->agree(ranks, error);
}

// ---- Showing it

bool txf_crew_muster(txf_crew *crew, txf_error *error) {
    txf_member *now = txf_roster_take(crew->site.ranks, crew->device, error);
    if (now) memcpy(crew->members, now, (size_t)crew->site.ranks->size * sizeof *now);
    free(now);
    return error->status == TXF_OK;
}

static void show_device(const txf_member *member) {
    printf("%s, %s%s%s\n", member->adapter.name, member->adapter.driver,
           txf_sensors_describe(member->sensors).text,
           member->adapter.is_gpu ? "" : ": in software, not on a GPU");
    if (member->adapter.obstacle[0]) printf("          %s\n", member->adapter.obstacle);
}

void txf_crew_show(const txf_crew *crew) {
    const txf_communicator *ranks = crew->site.ranks;
    const txf_member *members = crew->members;
    const char *storage = txf_storage_names[crew->storage], *precision = txf_precision_names[crew->precision];
    if (ranks->size == 1) {
        printf("Back end  %s, storing %s in %s\nDevice    ", members->backend, storage, precision);
        show_device(members);
        return;
    }
    printf("Ranks     %d, as %d x %d x %d blocks, storing %s in %s\n", ranks->size, ranks->blocks[0],
           ranks->blocks[1], ranks->blocks[2], storage, precision);
    // A line for each run of ranks on one device.
    for (int first = 0, end; first < ranks->size; first = end) {
        double cells = 0;
        for (end = first; end < ranks->size && txf_members_share(&members[end], &members[first]) &&
                          txf_members_alike(&members[end], &members[first]);
             end++)
            cells += (double)txf_box_cells(crew->shares[end].block);
        char label[32];
        snprintf(label, sizeof label, end - first > 1 ? "%d-%d" : "%d", first, end - 1);
        printf("  %-7s %.3g%% of the cells, on %s with %s: ", label,
               100 * cells / (double)txf_box_cells(crew->site.domain.box), members[first].host,
               members[first].backend);
        show_device(&members[first]);
    }
}

bool txf_crew_dismiss(txf_crew *crew, txf_error *error) {
    bool ok = txf_team_disband(crew->team, error);
    free(crew->shares);
    free(crew->members);
    txf_device_close(crew->device);
    return ok;
}
