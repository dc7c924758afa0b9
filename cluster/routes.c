#include "cluster/routes.h"

#include "core/kernels/halo/message.h"

// The part of the field that lies along a face: the block, the ghosts beyond the faces of the domain, and
// the ghosts across the cuts of earlier axes.
static txf_box reach_of(const txf_domain *domain, const bool cut[3], const txf_layout *layout, int axis) {
    txf_box reach = layout->box;
    for (int other = 0; other < 3; other++) {
        bool rim = cut[other] && other < axis;
        if (other == axis) continue;
        if (rim || txf_domain_ends_at(domain, layout->box, other, 0)) reach.lo[other] -= layout->ghost;
        if (rim || txf_domain_ends_at(domain, layout->box, other, 1)) reach.hi[other] += layout->ghost;
    }
    return reach;
}

static txf_parcel parcel_of(txf_box cells, int axis, int slice, int slots,
                            const int channels[TXF_MAX_CROSSING]) {
    return (txf_parcel){cells,
                        {.axis = (float)axis,
                         .x = (float)cells.lo[0],
                         .y = (float)cells.lo[1],
                         .z = (float)cells.lo[2],
                         .rows = (float)txf_box_size(cells, axis == 2 ? 1 : 2),
                         .layers = (float)txf_box_size(cells, axis),
                         .slice = (float)slice,
                         .slots = (float)slots,
                         .c0 = (float)channels[0],
                         .c1 = (float)channels[1],
                         .c2 = (float)channels[2],
                         .c3 = (float)channels[3],
                         .c4 = (float)channels[4]}};
}

static txf_route route_of(txf_box reach, int axis, int side, int slice, const txf_layout *layout,
                          const txf_crossing *crossing) {
    static const int in_order[TXF_MAX_CROSSING] = {0, 1, 2, 3, 4};
    int slots = crossing ? TXF_MAX_CROSSING : layout->channels, depth = layout->ghost;
    int first = side ? reach.hi[axis] - depth : reach.lo[axis];
    txf_route route = {
        .axis = axis,
        .side = side,
        .out = parcel_of(txf_box_slab(reach, axis, first, first + depth), axis, slice, slots,
                         crossing ? crossing->channels[axis][side] : in_order),
        .in = parcel_of(txf_box_beyond(reach, axis, side, depth), axis, slice, slots,
                        crossing ? crossing->channels[axis][1 - side] : in_order),
    };
    route.rows = slots * depth * (int)route.out.message.rows;
    route.staged = (txf_box){
        {0, 0, slice},
        {txf_box_size(reach, axis == 0 ? 1 : 0), STAGE_ROWS, slice + txf_divide_up(route.rows, STAGE_ROWS)}};
    return route;
}

txf_routes txf_routes_plan(const txf_domain *domain, const bool cut[3], const txf_layout *layout,
                           const txf_crossing *crossing) {
    txf_routes plan = {.stage = {.box = txf_box_of_size(0, STAGE_ROWS, 0), .channels = 1}};
    int *size = plan.stage.box.hi;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            if (!cut[axis] || txf_domain_ends_at(domain, layout->box, axis, side)) continue;
            txf_route route =
                route_of(reach_of(domain, cut, layout, axis), axis, side, size[2], layout, crossing);
            plan.routes[plan.count++] = route;
            size[0] = txf_max(size[0], 2 * txf_divide_up(route.staged.hi[0], 2));
            size[2] = route.staged.hi[2];
        }
    return plan;
}

size_t txf_routes_offset(const txf_routes *routes, const txf_route *route) {
    return txf_box_index(routes->stage.box, route->staged.lo);
}

static size_t index_of(const txf_routes *routes, const txf_parcel *parcel, int slot, const int cell[3]) {
    const Message *m = &parcel->message;
    int x = cell[0] - parcel->cells.lo[0], y = cell[1] - parcel->cells.lo[1],
        z = cell[2] - parcel->cells.lo[2];
    return txf_box_index(routes->stage.box, (int[]){column_of(m->axis == 0, x, y),
                                                    row_of(*m, m->axis == 0, slot, x, y, z), (int)m->slice});
}

void txf_routes_forward(const txf_routes *routes, const txf_route *route, const float *incoming,
                        float *outgoing) {
    for (const txf_route *earlier = routes->routes; earlier->axis < route->axis; earlier++) {
        txf_box rim = txf_box_intersect(earlier->in.cells, route->out.cells);
        for (int slot = 0; slot < (int)route->out.message.slots; slot++) {
            // A channel that crosses only the later face is not wanted beyond the edge.
            int arrived = slot_of(earlier->in.message, channel_in(route->out.message, slot));
            if (arrived >= (int)earlier->in.message.slots) continue;
            TXF_EACH_CELL(cell, rim) {
                outgoing[index_of(routes, &route->out, slot, cell)] =
                    incoming[index_of(routes, &earlier->in, arrived, cell)];
            }
        }
    }
}
