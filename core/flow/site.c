#include "core/flow/site.h"

const char *const txf_storage_names[] = {[TXF_POPULATIONS] = "populations", [TXF_MOMENTS] = "moments", NULL};

txf_storage txf_storage_default(const txf_device *device, const txf_setup *setup) {
    return txf_device_runs_tiles(device) && !setup->bgk ? TXF_MOMENTS : TXF_POPULATIONS;
}

txf_site txf_site_make(const txf_setup *setup, const txf_communicator *ranks, txf_device *device,
                       txf_storage storage) {
    txf_site site = {.setup = setup,
                     .ranks = ranks,
                     .device = device,
                     .storage = storage,
                     .domain = txf_setup_domain(setup)};
    site.block = ranks->block(ranks, &site.domain);
    return site;
}

bool txf_site_validate(const txf_site *site, txf_error *error) {
    return !(site->setup->bgk && site->storage == TXF_MOMENTS) ||
           txf_fail(error, TXF_BAD_INPUT,
                    "the bgk collision keeps all 19 populations, so it needs --storage populations");
}

const txf_face *txf_site_face(const txf_site *site, int axis, int side) {
    bool touches = side ? site->block.hi[axis] == site->domain.box.hi[axis] : site->block.lo[axis] == 0;
    return touches && !site->domain.periodic[axis] ? &site->setup->faces[axis][side] : NULL;
}

txf_box txf_site_fluid_extent(const txf_site *site) {
    txf_box extent = site->block;
    for (int axis = 0; axis < 3; axis++) {
        const txf_face *low = txf_site_face(site, axis, 0), *high = txf_site_face(site, axis, 1);
        if (low && low->kind != TXF_WALL) extent.lo[axis]--;
        if (high && high->kind != TXF_WALL) extent.hi[axis]++;
    }
    return extent;
}

const char *txf_site_storage_switch(const txf_site *site) {
    return site->storage == TXF_MOMENTS ? "MOMENTS" : NULL;
}

txf_halo *txf_site_halo(const txf_site *site, const txf_field *like, txf_error *error) {
    return site->ranks->halo_create(site->ranks, site->device, &site->domain, like, error);
}

txf_box txf_slab_from(txf_box box, int z) {
    enum { CELLS = 1 << 18 }; // enough to hide the cost of a transfer, and few enough to stay in the cache
    size_t slice = txf_box_cells(txf_box_slab(box, 2, 0, 1));
    int slices = slice ? txf_max((int)(CELLS / slice), 1) : 1;
    return txf_box_slab(box, 2, z, txf_min(z + slices, box.hi[2]));
}
