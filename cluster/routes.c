#include "cluster/routes.h"

#include "core/kernels/halo/message.h"

// The subdomain, widened across `axis` by its boundary ghost cells and those received along earlier axes.
static txf_box face_of(const txf_domain *domain, const bool is_split[3], const txf_layout *layout, int axis) {
    txf_box face = layout->box;
    for (int other = 0; other < 3; other++) {
        bool edge = is_split[other] && other < axis;
        if (other == axis) continue;
        if (edge || txf_domain_ends_at(domain, layout->box, other, 0)) face.lo[other] -= layout->ghost;
        if (edge || txf_domain_ends_at(domain, layout->box, other, 1)) face.hi[other] += layout->ghost;
    }
    return face;
}

static txf_packet packet_of(txf_box cells, int axis, int slice, int slots, const int *channels) {
    return (txf_packet){cells,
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

static txf_halo_route route_of(txf_box face, int axis, int side, int slice, const txf_layout *layout,
                               const txf_crossing *crossing) {
    static const int in_order[TXF_MAX_CROSSING] = {0, 1, 2, 3, 4};
    int slots = crossing ? TXF_MAX_CROSSING : layout->channels, depth = layout->ghost;
    int first = side ? face.hi[axis] - depth : face.lo[axis];
    const int *sent = crossing ? crossing->channels[axis][side] : in_order;
    const int *received = crossing ? crossing->channels[axis][1 - side] : in_order;
    txf_halo_route route = {.axis = axis, .side = side};
    route.out = packet_of(txf_box_slab(face, axis, first, first + depth), axis, slice, slots, sent);
    route.in = packet_of(txf_box_beyond(face, axis, side, depth), axis, slice, slots, received);
    route.rows = slots * depth * (int)route.out.message.rows;
    int width = txf_box_size(face, axis == 0 ? 1 : 0), slices = txf_divide_up(route.rows, STAGE_ROWS);
    route.staged = (txf_box){{0, 0, slice}, {width, STAGE_ROWS, slice + slices}};
    return route;
}

txf_halo_routes txf_routes_plan(const txf_domain *domain, const bool is_split[3], const txf_layout *layout,
                                const txf_crossing *crossing) {
    txf_halo_routes plan = {.stage = {.box = txf_box_of_size(0, STAGE_ROWS, 0), .channels = 1}};
    int *size = plan.stage.box.hi;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            if (!is_split[axis] || txf_domain_ends_at(domain, layout->box, axis, side)) continue;
            txf_halo_route *route = &plan.routes[plan.count++];
            *route = route_of(face_of(domain, is_split, layout, axis), axis, side, size[2], layout, crossing);
            size[0] = txf_max(size[0], 2 * txf_divide_up(route->staged.hi[0], 2));
            size[2] = route->staged.hi[2];
        }
    return plan;
}

size_t txf_routes_offset(const txf_halo_routes *plan, const txf_halo_route *route) {
    return txf_box_index(plan->stage.box, route->staged.lo);
}

static size_t index_of(const txf_halo_routes *plan, const txf_packet *packet, int slot, const int cell[3]) {
    const Message *m = &packet->message;
    const int *lo = packet->cells.lo, x = cell[0] - lo[0], y = cell[1] - lo[1], z = cell[2] - lo[2];
    return txf_box_index(plan->stage.box, (int[]){column_of(m->axis == 0, x, y),
                                                  row_of(*m, m->axis == 0, slot, x, y, z), (int)m->slice});
}

void txf_routes_forward(const txf_halo_routes *plan, const txf_halo_route *route, const float *inbox,
                        float *outbox) {
    for (const txf_halo_route *earlier = plan->routes; earlier->axis < route->axis; earlier++) {
        txf_box edge = txf_box_intersect(earlier->in.cells, route->out.cells);
        for (int slot = 0; slot < (int)route->out.message.slots; slot++) {
            // A channel that crosses only the later face is not needed by the diagonal neighbour.
            int arrived = slot_of(earlier->in.message, channel_in(route->out.message, slot));
            if (arrived >= (int)earlier->in.message.slots) continue;
            TXF_EACH_CELL(cell, edge) {
                outbox[index_of(plan, &route->out, slot, cell)] =
                    inbox[index_of(plan, &earlier->in, arrived, cell)];
            }
        }
    }
}
