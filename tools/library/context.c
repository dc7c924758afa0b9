#include "tools/library/context.h"

#include "core/device/self_test.h"
#include "core/lattice/lattice.h"
#include "tools/library/backends.h"

bool txf_context_choose(txf_context *context, const char *backend, const char *device, txf_error *error) {
    context->device = txf_device_choose(txf_backends, backend ? backend : "auto", device,
                                        context->world->local_rank, error);
    if (context->device) txf_self_test(context->device, TXF_FLOAT32, error);
    return context->world->agree(context->world, error);
}

// The other ranks no longer answer, so the job ends before the caller could print this.
static void last_words(const txf_error *error) { fprintf(stderr, "texelflow: %s\n", error->message); }

txf_context *txf_context_open(const char *backend, const char *device, txf_error *error) {
    txf_context *context = error->status ? NULL : txf_allocate(1, sizeof *context, error);
    if (!context) return NULL;
    context->world = txf_world_visit(last_words, error);
    if (context->world && txf_context_choose(context, backend, device, error)) return context;
    txf_context_close(context);
    return NULL;
}

void txf_context_close(txf_context *context) {
    if (!context) return;
    txf_device_close(context->device);
    txf_world_end_visit(context->world);
    free(context);
}

bool txf_context_sound(const txf_context *context, txf_error *error) {
    if (!context) return txf_fail(error, TXF_BAD_INPUT, "the context is NULL");
    return !error->status || context->world->agree(context->world, error);
}

const char *txf_context_backend(const txf_context *context) {
    return context ? txf_backend_name(txf_device_adapter(context->device)->backend) : "";
}

const char *txf_context_device(const txf_context *context) {
    return context ? txf_device_adapter(context->device)->name : "";
}

int txf_context_rank(const txf_context *context) { return context ? context->world->rank : 0; }

bool txf_context_finish(txf_context *context, txf_error *error) {
    return txf_context_sound(context, error) && txf_device_finish(context->device, error);
}

const txf_communicator *txf_context_divide(const txf_context *context, const txf_domain *domain,
                                           const int blocks[3], txf_error *error) {
    const txf_communicator *world = context->world;
    txf_team_options team = {0};
    if (!txf_partition_agree(world, blocks, domain, team.partition.blocks, error)) return NULL;
    if (world->size == 1) return &txf_single_rank;
    if (team.partition.blocks[0] < 0) team.partition = txf_partition_choose(domain, world->size, NULL);
    if (txf_partition_size(&team.partition) < world->size)
        txf_error_set(error, TXF_BAD_INPUT, "the lattice is too small to cut into %d blocks; start %d ranks",
                      world->size, txf_partition_size(&team.partition));
    return txf_team_form(world, &team, error);
}

bool txf_context_reunite(const txf_communicator *team, txf_error *error) {
    return txf_team_disband(team == &txf_single_rank ? NULL : team, error);
}

txf_lattice *txf_context_lattice(const txf_context *context, const int cells[3], const int blocks[3],
                                 txf_error *error) {
    if (!txf_context_sound(context, error) || !txf_lattice_check_size(cells, error)) return NULL;
    const txf_communicator *team = txf_context_divide(
        context, &(txf_domain){.box = txf_box_of_size(cells[0], cells[1], cells[2])}, blocks, error);
    txf_lattice *lattice = team ? txf_lattice_make(context->device, team, cells, error) : NULL;
    if (lattice)
        lattice->disband = txf_context_reunite;
    else
        txf_context_reunite(team, error);
    return lattice;
}

txf_lattice *txf_lattice_create(txf_context *context, int cells_x, int cells_y, int cells_z,
                                txf_error *error) {
    return txf_context_lattice(context, (int[]){cells_x, cells_y, cells_z}, TXF_ANY_BLOCKS, error);
}
