#include "core/simulation/context.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/device/choose.h"

#include "core/parallel/partition.h"
#include "core/program/program.h"

bool txf_context_start(txf_context *context, txf_error *error) {
    if (context->ranks) return error->status == TXF_OK;
    const txf_compute_options *options = &context->options;
    if (!context->device)
        context->device = txf_device_choose(context->backends, options->backend ? options->backend : "auto",
                                            options->device, context->world->local_rank, error);
    if (context->device) context->ranks = txf_rank_info_gather(context->world, context->device, error);
    return context->world->agree(context->world, error);
}

void txf_context_stop(txf_context *context) {
    free(context->ranks);
    if (!context->is_dry_run) txf_device_close(context->device);
}

int txf_context_sharers(const txf_context *context, int rank) {
    int count = 0;
    for (int i = 0; i < context->world->size; i++)
        count += txf_ranks_share_device(&context->ranks[i], &context->ranks[rank]);
    return count;
}

static const txf_communicator *decompose(const txf_context *context, const txf_domain *domain,
                                         txf_error *error) {
    const txf_communicator *world = context->world;
    txf_team_options team = {.path = context->options.exchange};
    if (!txf_partition_agree(world, context->options.blocks, domain, team.partition.blocks, error))
        return NULL;
    if (world->size == 1) return &txf_single_rank;
    if (team.partition.blocks[0] < 0) team.partition = txf_partition_choose(domain, world->size, NULL);
    if (txf_partition_size(&team.partition) < world->size)
        txf_error_set(error, TXF_BAD_INPUT, "the lattice is too small to cut into %d blocks; start %d ranks",
                      world->size, txf_partition_size(&team.partition));
    return world->form_team(world, &team, error);
}

txf_lattice *txf_context_lattice(txf_context *context, const int cells[3], txf_error *error) {
    if (!txf_context_start(context, error) || !txf_lattice_check_size(cells, error)) return NULL;
    const txf_communicator *team =
        decompose(context, &(txf_domain){.box = txf_box_of_size(cells[0], cells[1], cells[2])}, error);
    txf_lattice *lattice = team ? txf_lattice_make(context->device, team, cells, error) : NULL;
    if (!lattice) txf_team_free(team, error);
    return lattice;
}

txf_lattice *txf_context_lattice_for(txf_context *context, const txf_program *p, uint64_t variant,
                                     txf_error *error) {
    const int *n = p->cells,
              shape[] = {n[0], n[1], n[2], p->steps, p->every, p->field_count, p->instruction_count};
    uint64_t hash =
        txf_hash_bytes(shape, sizeof shape) ^ txf_hash_bytes(p->values, sizeof p->values) ^ variant;
    return txf_ranks_check_same(context->world, hash, "programs", error)
               ? txf_context_lattice(context, n, error)
               : NULL;
}
