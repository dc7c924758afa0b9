#include "core/solver/cell_flags.h"

#include <stdlib.h>

txf_layout txf_flags_layout(const txf_subdomain *subdomain) {
    txf_layout layout = txf_subdomain_layout(subdomain, 1, 1);
    layout.format = TXF_UINT8;
    // Kinds are never exchanged, so ghosts cost nothing, and they spare a cell by a wall the wrapping of 18
    // addresses.
    for (int axis = 0; axis < 3; axis++) layout.wraps[axis] = false;
    return layout;
}

Boundaries txf_boundary_parameters(const txf_setup *setup) {
    static const float ghosts[] = {[TXF_PERIODIC] = FLUID,
                                   [TXF_WALL] = SOLID,
                                   [TXF_SLIP] = SLIP,
                                   [TXF_INFLOW] = INFLOW,
                                   [TXF_OUTFLOW] = OUTFLOW};
    const txf_face(*faces)[2] = setup->faces;
    return (Boundaries){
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

static bool write_voxels(const txf_subdomain *subdomain, txf_field *voxels, txf_error *error) {
    const txf_setup *setup = subdomain->setup;

    if (!setup->voxelize) return true;
    uint8_t *solid = txf_allocate(txf_box_cells(subdomain->block), 1, error);
    float *values = txf_allocate(txf_box_cells(txf_slab_from(subdomain->block, subdomain->block.lo[2])),
                                 sizeof *values, error);
    bool ok = solid && values && setup->voxelize(setup->geometry, subdomain->block, solid, error);
    const uint8_t *next = solid;
    TXF_EACH_SLAB(slab, subdomain->block) {
        for (size_t i = 0; ok && i < txf_box_cells(slab); i++) values[i] = *next++;
        ok = ok && txf_field_write(voxels, slab, values, error);
    }
    free(values);
    free(solid);
    return ok;
}

bool txf_flags_create(const txf_subdomain *subdomain, txf_registry *registry, txf_field **flags,
                      txf_error *error) {
    txf_layout layout = txf_flags_layout(subdomain),
               wider = txf_subdomain_layout(subdomain, 2, 1); // a ghost's flag depends on its neighbours
    wider.format = layout.format;
    txf_registry scratch = {.device = subdomain->device};
    txf_field *voxels = NULL;
    txf_registry_add(registry, flags, (txf_declaration){"flags", .layout = layout}, error);
    txf_registry_add(&scratch, &voxels, (txf_declaration){"voxels", .layout = wider, .zeroed = true}, error);
    txf_halo *halo = txf_halo_create(subdomain->ranks, &scratch, &subdomain->domain, &voxels, NULL, error);
    txf_pass *classify = txf_pass_create(
        &scratch, (txf_pass_options){{"cell_flags", .parameter_bytes = sizeof(Boundaries)}, {&voxels}, flags},
        error);
    Boundaries faces = txf_boundary_parameters(subdomain->setup);
    bool ok = classify && write_voxels(subdomain, voxels, error) && txf_subdomain_agree(subdomain, error) &&
              txf_halo_exchange(halo, error) &&
              txf_pass_run(classify, txf_layout_extent(&layout), &faces, error) &&
              txf_device_finish(subdomain->device, error);
    txf_registry_clear(&scratch);
    return ok;
}

bool txf_flags_open(const txf_subdomain *subdomain, txf_field *flags, int axis, int side, txf_error *error) {
    if (!txf_subdomain_face(subdomain, axis, side)) return true;
    txf_box layer = txf_box_beyond(subdomain->block, axis, side, 1);
    layer = txf_box_slab(txf_layout_extent(txf_field_layout(flags)), axis, layer.lo[axis], layer.hi[axis]);
    float *values = txf_field_fetch(flags, layer, error);
    for (size_t i = 0; values && i < txf_box_cells(layer); i++)
        values[i] = values[i] == SOLID ? SOLID : INFLOW;
    bool ok = values && txf_field_write(flags, layer, values, error);
    free(values);
    return ok;
}
