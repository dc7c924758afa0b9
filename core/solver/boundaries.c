#include "core/solver/boundaries.h"

#include <stdlib.h>

#include "core/solver/wind_ramp.h"

#include "core/solver/cell_flags.h"
#include "core/solver/state.h"

static bool write_wall(const txf_subdomain *subdomain, txf_field *states[2], txf_box ghosts, Vector velocity,
                       txf_error *error) {
    size_t channels = (size_t)txf_field_layout(states[0])->channels;
    float *values = txf_allocate(txf_box_cells(ghosts) * channels, sizeof *values, error);
    for (size_t i = 0; values && i < txf_box_cells(ghosts); i++)
        txf_state_encode(subdomain->storage, moving_wall(velocity), true, values + i * channels);
    bool ok = values && txf_field_write(states[0], ghosts, values, error) &&
              txf_field_write(states[1], ghosts, values, error);
    free(values);
    return ok;
}

// A moving wall takes in the edges of its face. Then every cell beside it has a link that gains for each one
// that loses, and the wall makes no mass.
static bool write_moving_walls(const txf_subdomain *subdomain, txf_field *states[2], txf_error *error) {
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            const txf_face *face = txf_subdomain_face(subdomain, axis, side);
            if (!face || face->kind != TXF_WALL) continue;
            Vector velocity =
                vector((float)face->velocity[0], (float)face->velocity[1], (float)face->velocity[2]);
            txf_box layer = txf_box_beyond(subdomain->block, axis, side, 1);
            layer = txf_box_slab(txf_layout_extent(txf_field_layout(states[0])), axis, layer.lo[axis],
                                 layer.hi[axis]);
            if (inner(velocity, velocity) > 0 && !write_wall(subdomain, states, layer, velocity, error))
                return false;
        }
    return true;
}

// The ghosts beyond slip and open faces.
static txf_region fluid_ghosts(const txf_subdomain *subdomain) {
    txf_region region = {0};
    txf_box rest = txf_subdomain_fluid_extent(subdomain);
    for (int axis = 2; axis >= 0; axis--) {
        txf_box whole = rest;
        rest = txf_box_slab(rest, axis, subdomain->block.lo[axis], subdomain->block.hi[axis]);
        for (int side = 0; side < 2; side++) {
            txf_box layer = txf_box_intersect(whole, txf_box_beyond(rest, axis, side, 1));
            if (txf_box_cells(layer)) region.boxes[region.count++] = layer;
        }
    }
    return region;
}

// Half the rate at which sound crosses the domain. Much faster, and the longest waves are reflected; much
// slower, and the mean pressure wanders.
static float anchor_rate(const txf_setup *setup) {
    int longest = txf_max(setup->cells[0], txf_max(setup->cells[1], setup->cells[2]));
    return 0.5F * SOUND_SPEED / (float)longest;
}

void txf_boundaries_create(txf_boundaries *boundaries, const txf_subdomain *subdomain, txf_registry *registry,
                           txf_field **earlier, txf_error *error) {
    if (error->status) return;
    *boundaries = (txf_boundaries){subdomain, .ghosts = fluid_ghosts(subdomain)};
    txf_field **state = txf_registry_slot(registry, "flow"), **flags = txf_registry_slot(registry, "flags"),
              **wind = &boundaries->inflow.wind;
    write_moving_walls(subdomain, (txf_field *[]){*state, *earlier}, error);
    txf_inflow_create(&boundaries->inflow, subdomain, registry, error);
    const char *storage = txf_subdomain_storage_switch(subdomain);
    txf_kernel_options fill = {"boundaries", .switches = {storage}, .parameter_bytes = sizeof(Boundaries)};
    txf_kernel_options ramp = {"wind_ramp", .switches = {storage}, .parameter_bytes = sizeof(WindRamp)};
    if (boundaries->ghosts.count)
        boundaries->fill =
            txf_pass_create(registry, (txf_pass_options){fill, {state, flags, earlier, wind}, state}, error);
    if (subdomain->setup->profile && subdomain->setup->ramp_steps)
        boundaries->ramp =
            txf_pass_create(registry, (txf_pass_options){ramp, {state, flags, wind}, state}, error);
}

bool txf_boundaries_apply(txf_boundaries *boundaries, const txf_region *part, int64_t step,
                          txf_error *error) {
    const txf_setup *setup = boundaries->subdomain->setup;
    double now[2], next[2];
    txf_wind_at(setup, step, now);
    txf_wind_at(setup, step + 1, next);
    Boundaries parameters = txf_boundary_parameters(setup);
    parameters.anchor = anchor_rate(setup);
    parameters.along_x = setup->heading[1] == 0 ? 1.0F : 0.0F;
    parameters.wind_x = (float)now[0];
    parameters.wind_y = (float)now[1];
    if (!txf_inflow_advance(&boundaries->inflow, step, &parameters, error)) return false;
    for (int i = 0; boundaries->fill && i < part->count; i++)
        if (!txf_pass_run_region(boundaries->fill, txf_region_within(boundaries->ghosts, part->boxes[i]),
                                 &parameters, (uint64_t)step, error))
            return false;

    WindRamp rise = {(float)(next[0] - now[0]), (float)(next[1] - now[1]),
                     (float)txf_field_layout(boundaries->inflow.wind)->box.lo[0]};
    return !boundaries->ramp || (rise.x == 0 && rise.y == 0) ||
           txf_pass_run_region(boundaries->ramp, *part, &rise, ~(uint64_t)step, error);
}
