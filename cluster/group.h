// The state of an MPI communicator, private to this folder.
#pragma once

#include <mpi.h>

#include "cluster/cluster.h"

typedef struct txf_links txf_links;
typedef struct txf_group txf_group;
struct txf_group {
    txf_communicator table; // first, so that a txf_communicator pointer can be cast to this struct
    MPI_Comm comm;
    txf_abort_handler *on_abort;
    txf_error cause;  // the failure that all have agreed on
    bool no_timeout;  // a team has agreed on a failure, so all its ranks will arrive
    txf_group *world; // this and the rest are set only in a team
    txf_team_options options;
    int exchanges;      // how many it has created
    txf_links *retired; // see links.h
    double speeds[];
};

static inline txf_group *txf_group_of(const txf_communicator *table) { return (txf_group *)table; }

// Each exchange has its own tag. MPI promises those up to 32,767.
enum { TXF_NOTICE_TAG, TXF_FIRST_LINK_TAG, TXF_LINK_TAGS = 32000 };

// The table's entries, from collectives.c, team.c and exchange.c.
bool txf_group_agree(const txf_communicator *self, txf_error *error);
bool txf_group_reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                      txf_error *error);
bool txf_group_broadcast(const txf_communicator *self, void *bytes, size_t size, txf_error *error);
bool txf_group_gather(const txf_communicator *self, const void *part, size_t size, void *all,
                      const size_t *sizes, txf_error *error);
bool txf_group_all_to_all(const txf_communicator *self, const float *sent, float *received,
                          const size_t *const counts[2], txf_error *error);
const txf_communicator *txf_team_form(const txf_communicator *world, const txf_team_options *options,
                                      txf_error *error);
txf_exchange *txf_exchange_create(const txf_communicator *team, txf_registry *registry,
                                  const txf_message_list lists[2], txf_error *error);
bool txf_exchange_post(txf_exchange *exchange, txf_error *error);
bool txf_exchange_poll(txf_exchange *exchange, txf_error *error);
bool txf_exchange_wait(txf_exchange *exchange, txf_error *error);
