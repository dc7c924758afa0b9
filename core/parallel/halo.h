// Filling a field's ghosts across the cuts, from the other ranks' cells that they stand for.
//
// Fill the ghosts beyond the domain's other faces first: where the two kinds meet, at an edge, they are
// carried along.
#pragma once

#include "core/parallel/communicator.h"

typedef struct txf_halo txf_halo;

// For a field of floats on this rank's block. It wraps along the periodic axes that are not cut.
txf_layout txf_halo_layout(const txf_communicator *ranks, const txf_domain *domain, int ghost, int channels);

// For the field in a slot. The halo belongs to the registry. With a `crossing`, a ghost across a cut gets
// only the channels that move towards this block, and zeros in the others.
txf_halo *txf_halo_create(const txf_communicator *ranks, txf_registry *registry, const txf_domain *domain,
                          txf_field **slot, const txf_crossing *crossing, txf_error *error);

// Starts the exchange, once the cells beside the cuts are complete.
bool txf_halo_post(txf_halo *halo, txf_error *error);

// Moves it along without waiting. Nothing travels but during this call and the next.
bool txf_halo_poll(txf_halo *halo, txf_error *error);

// Ends it, once all cells are complete.
bool txf_halo_wait(txf_halo *halo, txf_error *error);

// Posts and waits.
bool txf_halo_exchange(txf_halo *halo, txf_error *error);
