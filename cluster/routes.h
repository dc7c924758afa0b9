// Which cells travel between a block and its neighbours, and where they lie in the staging fields.
//
// Messages go along x, then y, then z. Each takes in the rim that the earlier ones brought, so a cell at an
// edge reaches the block diagonally across in two hops, and a rank talks to six others at most.
#pragma once

#include "core/kernels/common/host.h"
#include "core/parallel/partition.h"

// One message, in one staging field.
typedef struct txf_parcel {
    txf_box cells;
    Message message;
} txf_parcel;

// What crosses one side of the block. Both parcels have the same place, each in its own staging field.
typedef struct txf_route {
    int axis, side;
    txf_parcel out, in;
    txf_box staged; // whole slices, as wide as the message
    int rows;       // those of them that it fills
} txf_route;

typedef struct txf_routes {
    int count;
    txf_route routes[6]; // in the order of their axes
    txf_layout stage;
} txf_routes;

txf_routes txf_routes_plan(const txf_domain *domain, const bool cut[3], const txf_layout *layout,
                           const txf_crossing *crossing);

// Where a route's parcel starts among the values of a staging field.
size_t txf_routes_offset(const txf_routes *routes, const txf_route *route);

// Copies into a route's outgoing parcel its rim, from what came in along earlier axes.
void txf_routes_forward(const txf_routes *routes, const txf_route *route, const float *incoming,
                        float *outgoing);
