#include "core/parallel/halo.h"

#include "core/parallel/partition.h"

struct txf_halo {
    const txf_communicator *ranks;
    txf_exchange *exchange; // NULL if there are no subdomain boundaries
};

txf_layout txf_halo_layout(const txf_communicator *ranks, const txf_domain *domain, int ghost, int channels) {
    txf_layout layout = {.box = ranks->block(ranks, domain), .ghost = ghost, .channels = channels};
    for (int axis = 0; axis < 3; axis++)
        layout.wraps[axis] = domain->periodic[axis] && !ranks->is_split[axis];
    return layout;
}

// This rank's cells that the neighbour at an offset needs, or the ghost cells that it fills. Both reach into
// the ghost cells of the domain's boundaries. Empty if there is no such neighbour.
static txf_box cells_towards(const txf_communicator *ranks, const txf_domain *domain,
                             const txf_layout *layout, const int offset[3], bool ghosts) {
    txf_box cells = layout->box;
    for (int axis = 0; axis < 3; axis++) {
        int side = offset[axis] > 0, depth = layout->ghost;
        if (!offset[axis]) {
            cells.lo[axis] -= depth * txf_domain_ends_at(domain, layout->box, axis, 0);
            cells.hi[axis] += depth * txf_domain_ends_at(domain, layout->box, axis, 1);
        } else if (ranks->is_split[axis] && !txf_domain_ends_at(domain, layout->box, axis, side)) {
            int first = (side ? cells.hi[axis] : cells.lo[axis]) - (side != ghosts ? depth : 0);
            cells = txf_box_slab(cells, axis, first, first + depth);
        } else {
            return (txf_box){0};
        }
    }
    return cells;
}

// Every neighbour gets its own message, the diagonal ones too. So no rank forwards another's cells, and they
// can go from device to device. What is sent in a direction is received from the opposite one.
static txf_exchange *create_exchange(const txf_communicator *ranks, txf_registry *registry,
                                     const txf_domain *domain, txf_field **slot, const txf_crossing *crossing,
                                     txf_error *error) {
    const txf_layout *layout = txf_field_layout(*slot);
    const txf_partition grid = {.blocks = {ranks->blocks[0], ranks->blocks[1], ranks->blocks[2]}};
    txf_message messages[2][26];
    txf_message_list lists[] = {{slot, messages[TXF_SENT], 0}, {slot, messages[TXF_RECEIVED], 0}};
    TXF_EACH_CELL(direction, TXF_NEIGHBOURHOOD) {
        uint32_t channels = crossing ? crossing->channels[txf_box_index(TXF_NEIGHBOURHOOD, direction)] : ~0U;
        if (!channels || (!direction[0] && !direction[1] && !direction[2])) continue;
        for (int list = TXF_SENT; list <= TXF_RECEIVED; list++) {
            int sign = list == TXF_SENT ? 1 : -1;
            const int offset[] = {sign * direction[0], sign * direction[1], sign * direction[2]};
            txf_box cells = cells_towards(ranks, domain, layout, offset, list == TXF_RECEIVED);
            if (txf_box_cells(cells))
                messages[list][lists[list].count++] =
                    (txf_message){txf_partition_neighbour(&grid, ranks->rank, offset), cells, channels};
        }
    }
    return ranks->exchange_create(ranks, registry, lists, error);
}

txf_halo *txf_halo_create(const txf_communicator *ranks, txf_registry *registry, const txf_domain *domain,
                          txf_field **slot, const txf_crossing *crossing, txf_error *error) {
    txf_halo *halo = error->status ? NULL : txf_pool_allocate(&registry->pool, 1, sizeof *halo, error);
    if (!halo) return NULL;
    halo->ranks = ranks;
    if (ranks->exchange_create)
        halo->exchange = create_exchange(ranks, registry, domain, slot, crossing, error);
    return error->status ? NULL : halo;
}

bool txf_halo_post(txf_halo *halo, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_post(halo->exchange, error);
}

bool txf_halo_poll(txf_halo *halo, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_poll(halo->exchange, error);
}

bool txf_halo_wait(txf_halo *halo, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_wait(halo->exchange, error);
}

bool txf_halo_exchange(txf_halo *halo, txf_error *error) {
    return txf_halo_post(halo, error) && txf_halo_wait(halo, error);
}
