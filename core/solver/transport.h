// The transport field, which carries all the scalars of a subdomain: the air's flux through each cell's
// faces, and the eddy diffusivity.
#pragma once

#include "core/solver/flow.h"

typedef struct txf_transport {
    txf_flow *flow;
    txf_field *field;
    txf_field *presence; // with several scalars: 1 in the cells that hold any
    txf_pass *find[TXF_MAX_SCALARS], *derive, *derive_boundary;
    txf_halo *halo;
} txf_transport;

double txf_transport_bytes(const txf_subdomain *subdomain);

// In two parts, since the scalars' passes read its field, and its own read the scalars in those slots.
void txf_transport_create(txf_transport *self, txf_flow *flow, txf_error *error);
void txf_transport_bind(txf_transport *self, txf_field **const *scalars, int count, txf_error *error);

// From the flow as it is now, for a step of the scalars that spans `steps` of the flow, in the cells that
// they can reach.
bool txf_transport_update(const txf_transport *self, int64_t steps, txf_error *error);
