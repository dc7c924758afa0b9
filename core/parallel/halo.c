#include "core/parallel/halo.h"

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

txf_halo *txf_halo_create(const txf_communicator *ranks, txf_registry *registry, const txf_domain *domain,
                          txf_field **slot, const txf_crossing *crossing, txf_error *error) {
    txf_halo *halo = error->status ? NULL : txf_pool_allocate(&registry->pool, 1, sizeof *halo, error);
    if (!halo) return NULL;
    halo->ranks = ranks;
    if (ranks->exchange_create)
        halo->exchange = ranks->exchange_create(ranks, registry, domain, slot, crossing, error);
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
