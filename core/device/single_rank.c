// The communicator of a run on one rank, which is its own neighbour across periodic faces.
#include <stdlib.h>

#include "core/device/communicator.h"
#include "core/kernels/host.h"

struct txf_halo {
    txf_kernel *wrap; // NULL if no face is periodic
    txf_region region;
    Periods periods;
};

static txf_box block(const txf_communicator *self, const txf_domain *domain) { return domain->box; }

static bool reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error) {
    return true; // one rank's values are the result
}

static void halo_destroy(txf_halo *halo) {
    if (halo) txf_kernel_destroy(halo->wrap);
    free(halo);
}

static txf_halo *halo_create(const txf_communicator *self, txf_device *device, const txf_domain *domain,
                             const txf_field *like, txf_error *error) {
    txf_halo *halo = txf_allocate(1, sizeof *halo, error);
    if (!halo) return NULL;
    const txf_layout *layout = txf_field_layout(like);
    txf_box rest = txf_layout_extent(layout);
    float period[3] = {0};
    for (int axis = 2; axis >= 0; axis--) {
        if (!domain->periodic[axis]) continue;
        period[axis] = (float)domain->box.hi[axis];
        rest = txf_box_slab(rest, axis, 0, domain->box.hi[axis]);
        for (int side = 0; side < 2; side++)
            halo->region.boxes[halo->region.count++] = txf_box_beyond(rest, axis, side, layout->ghost);
    }
    if (!halo->region.count) return halo;

    halo->periods = (Periods){period[0], period[1], period[2]};
    txf_kernel_options wrap = {
        .name = "wrap", .inputs = {like}, .output = like, .parameter_bytes = sizeof(Periods)};
    halo->wrap = txf_kernel_create(device, &wrap, error);
    if (halo->wrap) return halo;
    halo_destroy(halo);
    return NULL;
}

static bool halo_exchange(txf_halo *halo, txf_field *field, txf_error *error) {
    txf_launch launch = {
        .inputs = {field}, .output = field, .region = halo->region, .parameters = &halo->periods};
    return !halo->wrap || txf_kernel_run(halo->wrap, &launch, error);
}

const txf_communicator txf_single_rank = {
    .blocks = {1, 1, 1},
    .block = block,
    .reduce = reduce,
    .halo_create = halo_create,
    .halo_exchange = halo_exchange,
    .halo_destroy = halo_destroy,
};
