#include "core/device/halo.h"

#include <stdlib.h>

struct txf_halo {
    const txf_communicator *ranks;
    txf_exchange *exchange; // NULL if no axis is cut
};

txf_layout txf_halo_layout(const txf_communicator *ranks, const txf_domain *domain, int ghost, int channels) {
    txf_layout layout = {.box = ranks->block(ranks, domain), .ghost = ghost, .channels = channels};
    for (int axis = 0; axis < 3; axis++) layout.wraps[axis] = domain->periodic[axis] && !ranks->cut[axis];
    return layout;
}

txf_halo *txf_halo_create(const txf_communicator *ranks, txf_device *device, const txf_domain *domain,
                          const txf_field *like, const txf_crossing *crossing, txf_error *error) {
    txf_halo *halo = txf_allocate(1, sizeof *halo, error);
    if (!halo) return NULL;
    halo->ranks = ranks;
    if (ranks->exchange_create)
        halo->exchange = ranks->exchange_create(ranks, device, domain, like, crossing, error);
    if (!error->status) return halo;
    txf_halo_destroy(halo);
    return NULL;
}

void txf_halo_destroy(txf_halo *halo) {
    if (!halo) return;
    if (halo->exchange) halo->ranks->exchange_destroy(halo->exchange);
    free(halo);
}

bool txf_halo_post(txf_halo *halo, txf_field *field, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_post(halo->exchange, field, error);
}

bool txf_halo_poll(txf_halo *halo, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_poll(halo->exchange, error);
}

bool txf_halo_wait(txf_halo *halo, txf_field *field, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_wait(halo->exchange, field, error);
}

bool txf_halo_exchange(txf_halo *halo, txf_field *field, txf_error *error) {
    return txf_halo_post(halo, field, error) && txf_halo_wait(halo, field, error);
}
