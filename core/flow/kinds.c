#include "core/flow/kinds.h"

#include <stdlib.h>

txf_layout txf_kinds_layout(const txf_site *site) {
    txf_layout layout = txf_site_layout(site, 1, 1);
    layout.format = TXF_UINT8;
    // Kinds are never exchanged, so ghosts cost nothing, and they spare a cell by a wall the wrapping of 18
    // addresses.
    for (int axis = 0; axis < 3; axis++) layout.wraps[axis] = false;
    return layout;
}

Faces txf_kinds_faces(const txf_setup *setup) {
    static const float ghosts[] = {[TXF_PERIODIC] = FLUID,
                                   [TXF_WALL] = SOLID,
                                   [TXF_SLIP] = SLIP,
                                   [TXF_INFLOW] = INFLOW,
                                   [TXF_OUTFLOW] = OUTFLOW};
    const txf_face(*faces)[2] = setup->faces;
    return (Faces){
        .cells_x = (float)setup->cells[0],
        .cells_y = (float)setup->cells[1],
        .cells_z = (float)setup->cells[2],
        .x_min = ghosts[faces[0][0].kind],
        .x_max = ghosts[faces[0][1].kind],
        .y_min = ghosts[faces[1][0].kind],
        .y_max = ghosts[faces[1][1].kind],
        .z_min = ghosts[faces[2][0].kind],
        .z_max = ghosts[faces[2][1].kind],
    };
}

static bool write_voxels(const txf_site *site, txf_field *voxels, txf_error *error) {
    const txf_setup *setup = site->setup;
    if (!txf_field_fill(voxels, 0, error)) return false;
    if (!setup->voxelize) return true;
    uint8_t *solid = txf_allocate(txf_box_cells(site->block), 1, error);
    float *values =
        txf_allocate(txf_box_cells(txf_slab_from(site->block, site->block.lo[2])), sizeof *values, error);
    bool ok = solid && values && setup->voxelize(setup->geometry, site->block, solid, error);
    const uint8_t *next = solid;
    TXF_EACH_SLAB(slab, site->block) {
        for (size_t i = 0; ok && i < txf_box_cells(slab); i++) values[i] = *next++;
        ok = ok && txf_field_write(voxels, slab, values, error);
    }
    free(values);
    free(solid);
    return ok;
}

txf_field *txf_kinds_create(const txf_site *site, txf_error *error) {
    txf_layout layout = txf_kinds_layout(site),
               wider = txf_site_layout(site, 2, 1); // a ghost's kind depends on its neighbours
    wider.format = layout.format;
    txf_field *kinds = txf_field_named(txf_field_create(site->device, &layout, error), "kinds");
    txf_field *voxels = kinds ? txf_field_create(site->device, &wider, error) : NULL;
    txf_halo *halo = voxels ? txf_site_halo(site, voxels, NULL, error) : NULL;
    txf_kernel_options options = {
        .name = "classify", .inputs = {voxels}, .output = kinds, .parameter_bytes = sizeof(Faces)};
    txf_kernel *classify = halo ? txf_kernel_create(site->device, &options, error) : NULL;

    Faces faces = txf_kinds_faces(site->setup);
    txf_launch launch = {.inputs = {voxels},
                         .output = kinds,
                         .region = txf_region_of(txf_layout_extent(&layout)),
                         .parameters = &faces};
    bool ok = classify && write_voxels(site, voxels, error) && txf_site_agree(site, error) &&
              txf_halo_exchange(halo, voxels, error) && txf_kernel_run(classify, &launch, error) &&
              txf_device_finish(site->device, error);

    txf_kernel_destroy(classify);
    txf_halo_destroy(halo);
    txf_field_destroy(voxels);
    if (ok) return kinds;
    txf_field_destroy(kinds);
    return NULL;
}

bool txf_kinds_open(const txf_site *site, txf_field *kinds, int axis, int side, txf_error *error) {
    if (!txf_site_face(site, axis, side)) return true;
    txf_box layer = txf_box_beyond(site->block, axis, side, 1);
    layer = txf_box_slab(txf_layout_extent(txf_field_layout(kinds)), axis, layer.lo[axis], layer.hi[axis]);
    float *values = txf_field_fetch(kinds, layer, error);
    for (size_t i = 0; values && i < txf_box_cells(layer); i++)
        values[i] = values[i] == SOLID ? SOLID : INFLOW;
    bool ok = values && txf_field_write(kinds, layer, values, error);
    free(values);
    return ok;
}
