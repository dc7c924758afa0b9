#include "core/solver/interface.h"

static txf_box coarsened(const txf_setup *fine, txf_box box) {
    return txf_level_coarsen(&fine->level, &fine->coarser->level, box);
}

txf_box txf_interface_under_block(const txf_flow *fine) {
    return coarsened(fine->subdomain->setup, fine->subdomain->block);
}

txf_box txf_interface_under(const txf_flow *fine, int depth) {
    const txf_setup *setup = fine->subdomain->setup;
    return coarsened(setup, txf_level_inside(&setup->level, setup->cells, depth));
}

txf_region txf_interface_fine_cells(const txf_flow *fine, int depth) {
    const txf_setup *setup = fine->subdomain->setup;
    return txf_region_around(fine->subdomain->block, txf_level_inside(&setup->level, setup->cells, depth));
}

LevelTransfer txf_interface_transfer(const txf_flow *source, const txf_flow *target) {
    const int *from = source->subdomain->setup->level.origin, *to = target->subdomain->setup->level.origin;
    float scale = source->coarser == target ? 2 : 0.5F, first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = scale * ((float)to[axis] + 0.5F) - 0.5F - (float)from[axis];
    const Fluid *f = &source->fluid;
    return (LevelTransfer){scale, first[0], first[1], first[2], f->tau, f->ax, f->ay, f->az};
}

// ---- Patches

static bool needs_patches(const txf_subdomain *fine) {
    return fine->setup->coarser && fine->ranks->exchange_create;
}

static txf_layout patch_layout(const txf_subdomain *fine, txf_layout like) {
    return (txf_layout){coarsened(fine->setup, fine->block),
                        1,
                        like.channels,
                        like.format,
                        like.interleaved,
                        .dithered = like.dithered};
}

double txf_patch_bytes(const txf_subdomain *fine, txf_layout layout) {
    if (!needs_patches(fine)) return 0;
    layout = patch_layout(fine, layout);
    return txf_layout_bytes(fine->device, &layout);
}

void txf_patch_create(txf_patch *patch, txf_flow *fine, txf_field **coarse, float outside, txf_error *error) {
    *patch = (txf_patch){coarse, .slot = coarse};
    if (!needs_patches(fine->subdomain)) return;
    txf_declaration copy = {"patch", .layout = patch_layout(fine->subdomain, *txf_field_layout(*coarse))};
    patch->slot = &patch->copy;
    if (txf_registry_add(fine->registry, patch->slot, copy, error))
        txf_field_fill(patch->copy, outside, error);
}

txf_box_copy *txf_patch_fetch(const txf_patch *patch, txf_flow *fine, int depth, txf_copy_use use,
                              txf_error *error) {
    if (!needs_patches(fine->subdomain)) return NULL;
    const txf_subdomain *coarse = fine->coarser->subdomain;
    txf_box extent = txf_box_grow(txf_interface_under_block(fine), 1),
            inner = txf_interface_under(fine, depth + 2);
    for (int axis = 0; axis < 3;
         axis++) { // along an axis with no interface, the patch's ghost cells are inside too
        inner.lo[axis] -= !fine->subdomain->setup->level.has_interface[axis][0];
        inner.hi[axis] += !fine->subdomain->setup->level.has_interface[axis][1];
    }
    return txf_box_copy_create(coarse->ranks, fine->registry, &coarse->domain,
                               (txf_copy_end){patch->coarse, txf_region_of(coarse->block)},
                               (txf_copy_end){patch->slot, txf_region_around(extent, inner)}, use, error);
}

txf_box_copy *txf_patch_return(const txf_patch *patch, txf_flow *fine, txf_region cells, txf_copy_use use,
                               txf_error *error) {
    if (!needs_patches(fine->subdomain)) return NULL;
    const txf_subdomain *coarse = fine->coarser->subdomain;
    return txf_box_copy_create(coarse->ranks, fine->registry, &coarse->domain,
                               (txf_copy_end){patch->slot, cells},
                               (txf_copy_end){patch->coarse, txf_region_of(coarse->block)}, use, error);
}
