#include "core/flow/faces.h"

#include <stdlib.h>

#include "core/flow/breeze.h"
#include "core/flow/inflow.h"
#include "core/flow/kinds.h"
#include "core/flow/state.h"

struct txf_faces {
    const txf_site *site;
    txf_field *kinds;
    txf_inflow inflow;
    txf_kernel *fill, *push; // NULL where there is nothing for them to do
    txf_region ghosts;
};

static bool write_wall(const txf_site *site, txf_field *states[2], txf_box ghosts, Vector velocity,
                       txf_error *error) {
    size_t channels = (size_t)txf_field_layout(states[0])->channels;
    float *values = txf_allocate(txf_box_cells(ghosts) * channels, sizeof *values, error);
    for (size_t i = 0; values && i < txf_box_cells(ghosts); i++)
        txf_state_encode(site->storage, moving_wall(velocity), true, values + i * channels);
    bool ok = values && txf_field_write(states[0], ghosts, values, error) &&
              txf_field_write(states[1], ghosts, values, error);
    free(values);
    return ok;
}

// A moving wall takes in the edges of its face. Then every cell beside it has a link that gains for each one
// that loses, and the wall makes no mass.
static bool write_moving_walls(const txf_site *site, txf_field *states[2], txf_error *error) {
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            const txf_face *face = txf_site_face(site, axis, side);
            if (!face || face->kind != TXF_WALL) continue;
            Vector velocity =
                vector((float)face->velocity[0], (float)face->velocity[1], (float)face->velocity[2]);
            txf_box layer = txf_box_beyond(site->block, axis, side, 1);
            layer = txf_box_slab(txf_layout_extent(txf_field_layout(states[0])), axis, layer.lo[axis],
                                 layer.hi[axis]);
            if (inner(velocity, velocity) > 0 && !write_wall(site, states, layer, velocity, error))
                return false;
        }
    return true;
}

// The ghosts beyond slip and open faces.
static txf_region fluid_ghosts(const txf_site *site) {
    txf_region region = {0};
    txf_box rest = txf_site_fluid_extent(site);
    for (int axis = 2; axis >= 0; axis--) {
        txf_box whole = rest;
        rest = txf_box_slab(rest, axis, site->block.lo[axis], site->block.hi[axis]);
        for (int side = 0; side < 2; side++) {
            txf_box layer = txf_box_intersect(whole, txf_box_beyond(rest, axis, side, 1));
            if (txf_box_cells(layer)) region.boxes[region.count++] = layer;
        }
    }
    return region;
}

static bool create_kernels(txf_faces *faces, const txf_field *state, txf_error *error) {
    const txf_site *site = faces->site;
    txf_kernel_options fill = {.name = "faces",
                               .switches = {txf_site_storage_switch(site)},
                               .inputs = {state, faces->kinds, state, faces->inflow.wind},
                               .output = state,
                               .parameter_bytes = sizeof(Faces)};
    txf_kernel_options push = {.name = "push",
                               .switches = {txf_site_storage_switch(site)},
                               .inputs = {state, faces->kinds, faces->inflow.wind},
                               .output = state,
                               .parameter_bytes = sizeof(Push)};
    if (faces->ghosts.count) faces->fill = txf_kernel_create(site->device, &fill, error);
    if (site->setup->profile && site->setup->ramp_steps)
        faces->push = txf_kernel_create(site->device, &push, error);
    return error->status == TXF_OK;
}

// Half the rate at which sound crosses the domain. Much faster, and the longest waves are reflected; much
// slower, and the mean pressure wanders.
static float anchor_rate(const txf_setup *setup) {
    int longest = txf_max(setup->cells[0], txf_max(setup->cells[1], setup->cells[2]));
    return 0.5F * SOUND_SPEED / (float)longest;
}

txf_faces *txf_faces_create(const txf_site *site, txf_field *states[2], txf_field *kinds, txf_error *error) {
    txf_faces *faces = txf_allocate(1, sizeof *faces, error);
    if (!faces) return NULL;
    *faces = (txf_faces){.site = site, .kinds = kinds, .ghosts = fluid_ghosts(site)};
    if (write_moving_walls(site, states, error) && txf_inflow_create(&faces->inflow, site, error) &&
        create_kernels(faces, states[0], error))
        return faces;
    txf_faces_destroy(faces);
    return NULL;
}

void txf_faces_destroy(txf_faces *faces) {
    if (!faces) return;
    txf_kernel_destroy(faces->push);
    txf_kernel_destroy(faces->fill);
    txf_inflow_destroy(&faces->inflow);
    free(faces);
}

bool txf_faces_apply(txf_faces *faces, txf_field *state, txf_field *earlier, const txf_region *part,
                     int64_t step, txf_error *error) {
    const txf_setup *setup = faces->site->setup;
    double now[2], next[2];
    txf_wind_at(setup, step, now);
    txf_wind_at(setup, step + 1, next);
    Faces parameters = txf_kinds_faces(setup);
    parameters.anchor = anchor_rate(setup);
    parameters.along_x = setup->heading[1] == 0 ? 1.0F : 0.0F;
    parameters.wind_x = (float)now[0];
    parameters.wind_y = (float)now[1];
    if (!txf_inflow_reach(&faces->inflow, step, &parameters, error)) return false;
    for (int i = 0; faces->fill && i < part->count; i++) {
        txf_launch fill = {.inputs = {state, faces->kinds, earlier, faces->inflow.wind},
                           .output = state,
                           .region = txf_region_within(faces->ghosts, part->boxes[i]),
                           .parameters = &parameters,
                           .seed = (uint64_t)step};
        if (!txf_kernel_run(faces->fill, &fill, error)) return false;
    }

    Push rise = {(float)(next[0] - now[0]), (float)(next[1] - now[1]),
                 (float)txf_field_layout(faces->inflow.wind)->box.lo[0]};
    txf_launch push = {.inputs = {state, faces->kinds, faces->inflow.wind},
                       .output = state,
                       .region = *part,
                       .parameters = &rise,
                       .seed = ~(uint64_t)step};
    return !faces->push || (rise.x == 0 && rise.y == 0) || txf_kernel_run(faces->push, &push, error);
}
