#include "core/device/halo.h"

#include <stdlib.h>

#include "core/kernels/host.h"

struct txf_halo {
    const txf_communicator *ranks;
    txf_exchange *exchange; // NULL if no axis is cut
    txf_kernel *wrap;       // NULL if the block is not its own neighbour
    txf_region wrapped;
    Periods periods;
};

static bool create_wrap(txf_halo *halo, txf_device *device, const txf_domain *domain, const txf_field *like,
                        txf_error *error) {
    const txf_layout *layout = txf_field_layout(like);
    txf_box rest = txf_layout_extent(layout);
    float period[3] = {0};
    for (int axis = 2; axis >= 0; axis--) {
        if (!domain->periodic[axis] || halo->ranks->cut[axis]) continue;
        period[axis] = (float)domain->box.hi[axis];
        rest = txf_box_slab(rest, axis, 0, domain->box.hi[axis]);
        for (int side = 0; side < 2; side++)
            halo->wrapped.boxes[halo->wrapped.count++] = txf_box_beyond(rest, axis, side, layout->ghost);
    }
    if (!halo->wrapped.count) return true;

    halo->periods = (Periods){period[0], period[1], period[2]};
    txf_kernel_options wrap = {
        .name = "wrap", .inputs = {like}, .output = like, .parameter_bytes = sizeof(Periods)};
    halo->wrap = txf_kernel_create(device, &wrap, error);
    return halo->wrap != NULL;
}

txf_halo *txf_halo_create(const txf_communicator *ranks, txf_device *device, const txf_domain *domain,
                          const txf_field *like, const txf_crossing *crossing, txf_error *error) {
    txf_halo *halo = txf_allocate(1, sizeof *halo, error);
    if (!halo) return NULL;
    halo->ranks = ranks;
    if (create_wrap(halo, device, domain, like, error) && ranks->exchange_create)
        halo->exchange = ranks->exchange_create(ranks, device, domain, like, crossing, error);
    if (!error->status) return halo;
    txf_halo_destroy(halo);
    return NULL;
}

void txf_halo_destroy(txf_halo *halo) {
    if (!halo) return;
    if (halo->exchange) halo->ranks->exchange_destroy(halo->exchange);
    txf_kernel_destroy(halo->wrap);
    free(halo);
}

bool txf_halo_post(txf_halo *halo, txf_field *field, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_post(halo->exchange, field, error);
}

bool txf_halo_poll(txf_halo *halo, txf_error *error) {
    return !halo->exchange || halo->ranks->exchange_poll(halo->exchange, error);
}

bool txf_halo_wait(txf_halo *halo, txf_field *field, txf_error *error) {
    // Wrapping comes last, so that it carries along what has come across the cuts.
    txf_launch wrap = {
        .inputs = {field}, .output = field, .region = halo->wrapped, .parameters = &halo->periods};
    return (!halo->exchange || halo->ranks->exchange_wait(halo->exchange, field, error)) &&
           (!halo->wrap || txf_kernel_run(halo->wrap, &wrap, error));
}

bool txf_halo_exchange(txf_halo *halo, txf_field *field, txf_error *error) {
    return txf_halo_post(halo, field, error) && txf_halo_wait(halo, field, error);
}
