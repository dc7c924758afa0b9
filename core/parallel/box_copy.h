// A copy between two fields that have the same coordinates and different domain decompositions, after AMReX's
// ParallelCopy. What stays on a rank stays on its device.
#pragma once

#include "core/parallel/communicator.h"

typedef struct txf_box_copy txf_box_copy;

// This rank's end of a copy.
typedef struct txf_copy_end {
    txf_field **slot;
    txf_region cells;
} txf_copy_end;

typedef enum txf_copy_use {
    TXF_FREQUENT_COPY, // it takes the paths of a halo exchange, with staging fields on the device
    TXF_BULK_COPY,     // it is large or rare, and goes through the hosts and MPI
} txf_copy_use;

// No two ranks offer the same cell. A wanted cell gets its periodic image if that is offered, and otherwise
// keeps its value. Collective. The registry owns the copy.
txf_box_copy *txf_box_copy_create(const txf_communicator *ranks, txf_registry *registry,
                                  const txf_domain *domain, txf_copy_end offered, txf_copy_end wanted,
                                  txf_copy_use use, txf_error *error);

// Collective. Accepts NULL.
bool txf_box_copy_run(const txf_box_copy *copy, txf_error *error);
