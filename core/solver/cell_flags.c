#include "core/solver/cell_flags.h"

#include <stdlib.h>

txf_layout txf_flags_layout(const txf_subdomain *sub) {
    txf_layout layout = txf_subdomain_layout(sub, 1, 1);
    layout.format = TXF_UINT8;
    // Flags need no halo exchange, so ghost cells are free, and save a wall cell 18 periodic address wraps.
    for (int axis = 0; axis < 3; axis++) layout.wraps[axis] = false;
    return layout;
}

Boundaries txf_boundary_parameters(const txf_setup *setup) {
    static const float ghosts[] = {[TXF_PERIODIC] = FLUID, [TXF_WALL] = SOLID,      [TXF_SLIP] = SLIP,
                                   [TXF_INFLOW] = INFLOW,  [TXF_OUTFLOW] = OUTFLOW, [TXF_INTERFACE] = FLUID};
    const int *n = setup->cells;
#define SIDES(axis) ghosts[setup->boundaries[axis][0].kind], ghosts[setup->boundaries[axis][1].kind]
    return (Boundaries){(float)n[0], (float)n[1], (float)n[2], SIDES(0), SIDES(1), SIDES(2), .wind_x = 0};
}

static bool write_voxels(const txf_subdomain *sub, txf_field *voxels, txf_error *error) {
    const txf_setup *setup = sub->setup;
    if (!setup->voxelize) return true;
    uint8_t *solid = txf_allocate(txf_box_cells(sub->block), 1, error);
    txf_box first_slab = txf_slab_from(sub->block, sub->block.lo[2]);
    float *values = txf_allocate(txf_box_cells(first_slab), sizeof *values, error);
    bool ok = solid && values && setup->voxelize(setup->geometry, sub->block, solid, error);
    const uint8_t *next = solid;
    TXF_EACH_SLAB(slab, sub->block) {
        for (size_t i = 0; ok && i < txf_box_cells(slab); i++) values[i] = *next++;
        ok = ok && txf_field_write(voxels, slab, values, error);
    }
    free(values);
    free(solid);
    return ok;
}

bool txf_flags_create(const txf_subdomain *sub, txf_registry *registry, txf_field **flags, txf_error *error) {
    txf_layout layout = txf_flags_layout(sub),
               wider = txf_subdomain_layout(sub, 2, 1); // a ghost's flag depends on its neighbours
    wider.format = layout.format;
    txf_registry scratch = {.device = sub->device};
    txf_field *voxels = NULL;
    txf_registry_add(registry, flags, (txf_declaration){"flags", .layout = layout}, error);
    txf_registry_add(&scratch, &voxels, (txf_declaration){"voxels", .layout = wider, .zeroed = true}, error);
    txf_halo *halo = txf_halo_create(sub->ranks, &scratch, &sub->domain, &voxels, NULL, error);
    txf_kernel_options kernel = {"cell_flags", .parameter_bytes = sizeof(Boundaries)};
    txf_pass *classify = txf_pass_create(&scratch, (txf_pass_options){kernel, {&voxels}, flags}, error);
    Boundaries bc = txf_boundary_parameters(sub->setup);
    bool ok = classify && write_voxels(sub, voxels, error) && txf_subdomain_agree(sub, error) &&
              txf_halo_exchange(halo, error) &&
              txf_pass_run(classify, txf_layout_extent(&layout), &bc, error) &&
              txf_device_finish(sub->device, error);
    txf_registry_clear(&scratch);
    return ok;
}

bool txf_flags_open(const txf_subdomain *sub, txf_field *flags, int axis, int side, txf_error *error) {
    if (!txf_subdomain_boundary(sub, axis, side)) return true;
    txf_box layer = txf_box_beyond(sub->block, axis, side, 1);
    layer = txf_box_slab(txf_layout_extent(txf_field_layout(flags)), axis, layer.lo[axis], layer.hi[axis]);
    float *values = txf_field_fetch(flags, layer, error);
    for (size_t i = 0; values && i < txf_box_cells(layer); i++)
        values[i] = values[i] == SOLID ? SOLID : INFLOW;
    bool ok = values && txf_field_write(flags, layer, values, error);
    free(values);
    return ok;
}
