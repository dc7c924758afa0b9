#include "core/solver/subdomain.h"

const char *const txf_storage_names[] = {[TXF_POPULATIONS] = "populations", [TXF_MOMENTS] = "moments", NULL};
const char *const txf_precision_names[] = {[TXF_FLOAT32] = "fp32", [TXF_FLOAT16] = "fp16", NULL};

txf_subdomain txf_subdomain_make(const txf_setup *setup, const txf_communicator *ranks, txf_device *device,
                                 txf_storage storage) {
    txf_subdomain sub = {setup, ranks, device, storage, .domain = txf_setup_domain(setup)};
    sub.block = ranks->block(ranks, &sub.domain);
    return sub;
}

txf_subdomain txf_subdomain_coarser(const txf_subdomain *sub) {
    txf_subdomain coarser = txf_subdomain_make(sub->setup->coarser, sub->ranks, sub->device, sub->storage);
    coarser.precision = sub->precision;
    return coarser;
}

bool txf_subdomain_validate(const txf_subdomain *sub, txf_error *error) {
    return !(sub->setup->bgk && sub->storage == TXF_MOMENTS) ||
           txf_fail(error, TXF_BAD_INPUT,
                    "the bgk collision keeps all 19 populations, so it needs --storage populations");
}

const txf_boundary *txf_subdomain_boundary(const txf_subdomain *sub, int axis, int side) {
    if (!txf_domain_ends_at(&sub->domain, sub->block, axis, side)) return NULL;
    return &sub->setup->boundaries[axis][side];
}

bool txf_subdomain_is_open(const txf_subdomain *sub, int axis, int side) {
    const txf_boundary *face = txf_subdomain_boundary(sub, axis, side);
    return face && (face->kind == TXF_INFLOW || face->kind == TXF_OUTFLOW);
}

static bool has_fluid_ghosts(const txf_boundary *face) {
    return face && face->kind != TXF_WALL && face->kind != TXF_INTERFACE;
}

txf_box txf_subdomain_fluid_extent(const txf_subdomain *sub) {
    txf_box extent = sub->block;
    for (int axis = 0; axis < 3; axis++) {
        const txf_boundary *low = txf_subdomain_boundary(sub, axis, 0),
                           *high = txf_subdomain_boundary(sub, axis, 1);
        if (has_fluid_ghosts(low)) extent.lo[axis]--;
        if (has_fluid_ghosts(high)) extent.hi[axis]++;
    }
    return extent;
}

const char *txf_subdomain_storage_switch(const txf_subdomain *sub) {
    return sub->storage == TXF_MOMENTS ? "MOMENTS" : NULL;
}

const char *txf_subdomain_wall_switch(const txf_subdomain *sub) {
    return sub->setup->wall_roughness > 0 ? "WALL_LAW" : NULL;
}

txf_layout txf_subdomain_layout(const txf_subdomain *sub, int ghost, int channels) {
    return txf_halo_layout(sub->ranks, &sub->domain, ghost, channels);
}

bool txf_subdomain_agree(const txf_subdomain *sub, txf_error *error) {
    return sub->ranks->agree(sub->ranks, error);
}

static bool has_halo(const txf_subdomain *sub, int axis, int side) {
    return sub->ranks->is_split[axis] && !txf_subdomain_boundary(sub, axis, side);
}

txf_region txf_subdomain_surface(const txf_subdomain *sub) {
    txf_box inside = sub->block;
    for (int axis = 0; axis < 3; axis++) {
        inside.lo[axis] += has_halo(sub, axis, 0) || has_fluid_ghosts(txf_subdomain_boundary(sub, axis, 0));
        inside.hi[axis] -= has_halo(sub, axis, 1) || has_fluid_ghosts(txf_subdomain_boundary(sub, axis, 1));
    }
    return txf_region_around(sub->block, inside);
}

txf_region txf_subdomain_shell(const txf_subdomain *sub, txf_box grain, bool with_boundaries,
                               txf_box *interior) {
    txf_region shell = {0};
    txf_box rest = txf_subdomain_fluid_extent(sub);
    for (int axis = 2; axis >= 0; axis--)
        for (int side = 0; side < 2; side++) {
            bool has_boundary = with_boundaries && has_fluid_ghosts(txf_subdomain_boundary(sub, axis, side));
            if (!(has_boundary || has_halo(sub, axis, side)) || !txf_box_cells(rest)) continue;
            int lo = rest.lo[axis], hi = rest.hi[axis], depth = txf_box_size(grain, axis);
            if (depth >= txf_box_size(txf_box_intersect(rest, sub->block), axis))
                depth = hi - lo; // keep a ghost cell with its source cell
            else
                depth += has_boundary;
            rest = side ? txf_box_slab(rest, axis, lo, hi - depth) : txf_box_slab(rest, axis, lo + depth, hi);
            shell.boxes[shell.count++] = txf_box_beyond(rest, axis, side, depth);
        }
    *interior = rest;
    return shell;
}
