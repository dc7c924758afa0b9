// A team: the sub-communicator of the ranks that share a domain, each with one subdomain.
#include <stdlib.h>
#include <string.h>

#include "cluster/links.h"

static txf_box block(const txf_communicator *self, const txf_domain *domain) {
    return txf_partition_block(&txf_group_of(self)->options.partition, domain, self->rank);
}

static bool disband(const txf_communicator *team, txf_error *error) {
    bool ok = team->agree(team, error);
    txf_links_free_retired(txf_group_of(team), ok);
    MPI_Comm_free(&txf_group_of(team)->comm);
    free(txf_group_of(team));
    return ok;
}

static void fill_table(txf_group *team) {
    txf_communicator *table = &team->table;
    const txf_team_options *options = &team->options;
    *table = team->world->table;
    table->size = txf_partition_size(&options->partition);
    table->overlaps = !options->no_overlap;
    table->block = block;
    for (int axis = 0; axis < 3; axis++) {
        table->blocks[axis] = options->partition.blocks[axis];
        table->is_split[axis] = table->blocks[axis] > 1 || options->loopback[axis];
        if (table->is_split[axis]) table->exchange_create = txf_exchange_create;
    }
    table->disband = disband;
    table->exchange_post = txf_exchange_post;
    table->exchange_poll = txf_exchange_poll;
    table->exchange_wait = txf_exchange_wait;
}

const txf_communicator *txf_team_form(const txf_communicator *world, const txf_team_options *options,
                                      txf_error *error) {
    int size = txf_partition_size(&options->partition);
    size_t speed_bytes = (size_t)size * sizeof(double);
    txf_group *team = txf_allocate(1, sizeof *team + speed_bytes, error);
    MPI_Comm comm = MPI_COMM_NULL;
    if (world->agree(world, error))
        MPI_Comm_split(txf_group_of(world)->comm, world->rank < size ? 0 : MPI_UNDEFINED, world->rank, &comm);
    if (!team || comm == MPI_COMM_NULL) {
        free(team);
        return NULL;
    }
    team->comm = comm;
    team->world = txf_group_of(world);
    team->on_abort = team->world->on_abort;
    team->options = *options;
    if (options->partition.speeds)
        team->options.partition.speeds = memcpy(team->speeds, options->partition.speeds, speed_bytes);
    fill_table(team);
    return &team->table;
}
