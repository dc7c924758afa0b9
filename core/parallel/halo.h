// Halo exchange: fills a field's ghost cells at subdomain boundaries from the neighbouring ranks' cells.
// cluster/exchange.c packs, sends and unpacks the messages.
//
// Apply the boundary conditions first: at edges, the exchange also carries the ghost cells that they fill.
#pragma once

#include "core/parallel/communicator.h"

typedef struct txf_halo txf_halo;

// The 27 offsets from a subdomain to itself and its neighbours.
#define TXF_NEIGHBOURHOOD ((txf_box){{-1, -1, -1}, {2, 2, 2}})

// The channels that the neighbour at each of those offsets needs, in array order, with a bit for each.
typedef struct txf_crossing {
    uint32_t channels[27];
} txf_crossing;

// The layout of an fp32 field on this rank's subdomain. It wraps along periodic axes that are not split.
txf_layout txf_halo_layout(const txf_communicator *ranks, const txf_domain *domain, int ghost, int channels);

// About how much device memory the exchange takes.
double txf_halo_bytes(const txf_communicator *ranks, const txf_domain *domain, const txf_layout *layout,
                      const txf_crossing *crossing);

// For the field in a slot. Collective. The registry owns the halo. With a `crossing`, a ghost cell gets only
// those channels.
txf_halo *txf_halo_create(const txf_communicator *ranks, txf_registry *registry, const txf_domain *domain,
                          txf_field **slot, const txf_crossing *crossing, txf_error *error);

// Starts the halo exchange. The cells beside the subdomain boundaries must have been computed.
bool txf_halo_post(txf_halo *halo, txf_error *error);

// Makes progress without blocking. Messages advance only during this call and txf_halo_wait.
bool txf_halo_poll(txf_halo *halo, txf_error *error);

// Completes the exchange. All cells must have been computed.
bool txf_halo_wait(txf_halo *halo, txf_error *error);

// A blocking halo exchange: post, then wait.
bool txf_halo_exchange(txf_halo *halo, txf_error *error);
