#include "core/flow/site.h"

const char *const txf_storage_names[] = {[TXF_POPULATIONS] = "populations", [TXF_MOMENTS] = "moments", NULL};

const char *const txf_precision_names[] = {[TXF_FLOAT32] = "fp32", [TXF_FLOAT16] = "fp16", NULL};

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
    return txf_domain_ends_at(&site->domain, site->block, axis, side) ? &site->setup->faces[axis][side]
                                                                      : NULL;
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

const char *txf_site_wall_switch(const txf_site *site) {
    return site->setup->wall_roughness > 0 ? "WALL_LAW" : NULL;
}

txf_layout txf_site_layout(const txf_site *site, int ghost, int channels) {
    return txf_halo_layout(site->ranks, &site->domain, ghost, channels);
}

txf_halo *txf_site_halo(const txf_site *site, const txf_field *like, const txf_crossing *crossing,
                        txf_error *error) {
    return txf_halo_create(site->ranks, site->device, &site->domain, like, crossing, error);
}

bool txf_site_agree(const txf_site *site, txf_error *error) { return site->ranks->agree(site->ranks, error); }

txf_region txf_site_shell(const txf_site *site, txf_box grain, txf_box *interior) {
    txf_region shell = {0};
    txf_box rest = txf_site_fluid_extent(site);
    for (int axis = 2; axis >= 0; axis--)
        for (int side = 0; side < 2; side++) {
            if (!site->ranks->cut[axis] || txf_site_face(site, axis, side) || !txf_box_cells(rest)) continue;
            int lo = rest.lo[axis], hi = rest.hi[axis], depth = txf_box_size(grain, axis);
            if (depth >= txf_box_size(txf_box_intersect(rest, site->block), axis))
                depth = hi - lo; // leave no ghost on its own
            rest = side ? txf_box_slab(rest, axis, lo, hi - depth) : txf_box_slab(rest, axis, lo + depth, hi);
            shell.boxes[shell.count++] = txf_box_beyond(rest, axis, side, depth);
        }
    *interior = rest;
    return shell;
}
