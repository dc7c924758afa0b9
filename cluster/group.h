// What stands behind a communicator over MPI. Only this folder sees it.
#pragma once

#include <mpi.h>

#include "cluster/cluster.h"

typedef struct txf_group txf_group;
struct txf_group {
    txf_communicator table; // first, so that a pointer to it is one to the group
    MPI_Comm comm;
    txf_abort_handler *on_abort;
    txf_error cause;  // the failure that all have agreed on
    bool patient;     // a team has agreed on a failure, so all its ranks are on their way
    txf_group *world; // of a team, as is the rest
    txf_team_options options;
    double speeds[];
};

static inline txf_group *txf_group_of(const txf_communicator *table) { return (txf_group *)table; }

// Tags below this one are the exchange's.
enum { TXF_NOTICE_TAG = 6 };

// The table's entries.
bool txf_group_agree(const txf_communicator *self, txf_error *error);
bool txf_group_reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                      txf_error *error);
bool txf_group_broadcast(const txf_communicator *self, void *bytes, size_t size, txf_error *error);
bool txf_group_gather(const txf_communicator *self, const void *part, size_t size, void *all,
                      const size_t *sizes, txf_error *error);
