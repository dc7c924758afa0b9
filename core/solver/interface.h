// The interface between two nested levels, on one rank: what the flow's and the plume's couplings share.
//
// Each level has its own domain decomposition. So on several ranks, the kernels that go between levels work
// on a patch: a copy of the coarse cells that lie under this rank's fine ones. On one rank the patch is the
// coarse field itself, and there are no copies.
#pragma once

#include "core/parallel/box_copy.h"
#include "core/solver/flow.h"

typedef struct txf_patch {
    txf_field **coarse; // the slot of the coarser level's field
    txf_field **slot;   // the one to use in its place
    txf_field *copy;
} txf_patch;

// The memory of a patch for a field like that of the subdomain.
double txf_patch_bytes(const txf_subdomain *fine, txf_layout layout);

// Its cells beyond the domain hold `outside`. Here and below, `fine` must have a coarser level.
void txf_patch_create(txf_patch *patch, txf_flow *fine, txf_field **coarse, float outside, txf_error *error);

// A copy into the patch of all that is needed to prolong to the fine cells within `depth` of the interface.
txf_box_copy *txf_patch_fetch(const txf_patch *patch, txf_flow *fine, int depth, txf_copy_use use,
                              txf_error *error);

// A copy from the patch into the coarse field.
txf_box_copy *txf_patch_return(const txf_patch *patch, txf_flow *fine, txf_region cells, txf_copy_use use,
                               txf_error *error);

// This rank's fine cells within `depth` of the interface.
txf_region txf_interface_fine_cells(const txf_flow *fine, int depth);

// The coarse cells under this rank's fine ones, and under all those that are at least `depth` from the
// interface.
txf_box txf_interface_under_block(const txf_flow *fine);
txf_box txf_interface_under(const txf_flow *fine, int depth);

// The parameters of the kernels that go from one of two levels to the other.
LevelTransfer txf_interface_transfer(const txf_flow *source, const txf_flow *target);
