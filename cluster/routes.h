// The message plan of a halo exchange: which cells go to each neighbour, and where in the staging fields.
//
// Messages go along x, then y, then z. Each forwards the edge cells that the earlier ones brought, so these
// reach the diagonal neighbour in two hops, and a rank communicates with at most six others.
#pragma once

#include "core/kernels/common/host.h"
#include "core/parallel/partition.h"

// One message, in one staging field.
typedef struct txf_packet {
    txf_box cells;
    Message message;
} txf_packet;

// What crosses one side of the subdomain. Both packets have the same offset, each in its own staging field.
typedef struct txf_halo_route {
    int axis, side;
    txf_packet out, in;
    txf_box staged; // whole slices, as wide as the message
    int rows;       // the rows that the message fills
} txf_halo_route;

typedef struct txf_halo_routes {
    int count;
    txf_halo_route routes[6]; // in the order of their axes
    txf_layout stage;
} txf_halo_routes;

txf_halo_routes txf_routes_plan(const txf_domain *domain, const bool is_split[3], const txf_layout *layout,
                                const txf_crossing *crossing);

// The offset of a route's packet in a staging field.
size_t txf_routes_offset(const txf_halo_routes *plan, const txf_halo_route *route);

// Copies the edge cells received along earlier axes into a route's outgoing packet.
void txf_routes_forward(const txf_halo_routes *plan, const txf_halo_route *route, const float *inbox,
                        float *outbox);
