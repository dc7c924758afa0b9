#include "core/parallel/halo.h"

#include "core/parallel/partition.h"

enum { NEIGHBOURS = 26 };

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
static int list_messages(const txf_communicator *ranks, const txf_domain *domain, const txf_layout *layout,
                         const txf_crossing *crossing, int list, txf_message messages[NEIGHBOURS]) {
    const txf_partition grid = {.blocks = {ranks->blocks[0], ranks->blocks[1], ranks->blocks[2]}};
    int count = 0, sign = list == TXF_SENT ? 1 : -1;
    TXF_EACH_CELL(direction, TXF_NEIGHBOURHOOD) {
        uint32_t channels = crossing ? crossing->channels[txf_box_index(TXF_NEIGHBOURHOOD, direction)] : ~0U;
        const int offset[] = {sign * direction[0], sign * direction[1], sign * direction[2]};
        txf_box cells = cells_towards(ranks, domain, layout, offset, list == TXF_RECEIVED);
        if (channels && (offset[0] || offset[1] || offset[2]) && txf_box_cells(cells))
            messages[count++] =
                (txf_message){txf_partition_neighbour(&grid, ranks->rank, offset), cells, channels};
    }
    return count;
}

double txf_halo_bytes(const txf_communicator *ranks, const txf_domain *domain, const txf_layout *layout,
                      const txf_crossing *crossing) {
    txf_message messages[NEIGHBOURS];
    double values = 0;
    for (int i = list_messages(ranks, domain, layout, crossing, TXF_SENT, messages); i-- > 0;)
        values += (double)txf_box_cells(messages[i].cells) *
                  txf_min(__builtin_popcount(messages[i].channels), layout->channels);
    return TXF_STAGING_FIELDS * values * sizeof(float);
}

txf_halo *txf_halo_create(const txf_communicator *ranks, txf_registry *registry, const txf_domain *domain,
                          txf_field **slot, const txf_crossing *crossing, txf_error *error) {
    txf_halo *halo = error->status ? NULL : txf_pool_allocate(&registry->pool, 1, sizeof *halo, error);
    if (!halo) return NULL;
    halo->ranks = ranks;
    txf_message messages[2][NEIGHBOURS];
    txf_message_list lists[2];
    for (int i = TXF_SENT; i <= TXF_RECEIVED; i++) {
        int count = list_messages(ranks, domain, txf_field_layout(*slot), crossing, i, messages[i]);
        lists[i] = (txf_message_list){slot, messages[i], count};
    }
    if (ranks->exchange_create) halo->exchange = ranks->exchange_create(ranks, registry, lists, error);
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
