#include "core/flow/forces.h"

#include <stdlib.h>

struct txf_forces {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the block along y, and each waiting sample
    txf_kernel *weigh;
    txf_backlog backlog;
    txf_series series;
};

txf_forces *txf_forces_create(const txf_flow *flow, txf_error *error) {
    txf_forces *forces = txf_allocate(1, sizeof *forces, error);
    if (!forces) return NULL;
    const txf_site *site = flow->site;
    txf_layout layout = {.box =
                             txf_box_slab(site->block, 1, 0, txf_backlog_capacity(site->setup->force_stride)),
                         .channels = 3,
                         .interleaved = true};
    *forces = (txf_forces){.flow = flow,
                           .rows = txf_field_named(txf_field_create(site->device, &layout, error), "forces"),
                           .series.width = 3};
    txf_kernel_options options = {.name = "force",
                                  .switches = {txf_site_storage_switch(site), txf_site_wall_switch(site)},
                                  .apart = true,
                                  .inputs = {flow->state, flow->kinds},
                                  .output = forces->rows,
                                  .parameter_bytes = sizeof(Balance)};
    if (forces->rows) forces->weigh = txf_kernel_create(site->device, &options, error);
    if (forces->weigh) return forces;
    txf_forces_destroy(forces);
    return NULL;
}

void txf_forces_destroy(txf_forces *forces) {
    if (!forces) return;
    txf_kernel_destroy(forces->weigh);
    txf_field_destroy(forces->rows);
    txf_series_free(&forces->series);
    free(forces);
}

bool txf_forces_sample(txf_forces *forces, txf_error *error) {
    const txf_flow *flow = forces->flow;
    const txf_site *site = flow->site;
    int slot = txf_backlog_add(&forces->backlog, &forces->series, flow->steps);
    if (slot < 0) return true;
    float lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = site->domain.periodic[axis] ? -1 : 0;
        hi[axis] = (float)site->setup->cells[axis] - lo[axis];
    }
    Balance balance = {(float)site->block.lo[1],
                       (float)site->block.hi[1],
                       lo[0],
                       hi[0],
                       lo[1],
                       hi[1],
                       lo[2],
                       hi[2],
                       flow->fluid.tau,
                       flow->fluid.wall_drag,
                       flow->fluid.ground_drag};
    txf_launch launch = {.inputs = {flow->state, flow->kinds},
                         .output = forces->rows,
                         .region = txf_region_of(txf_box_slab(site->block, 1, slot, slot + 1)),
                         .parameters = &balance};
    return txf_kernel_run(forces->weigh, &launch, error);
}

bool txf_forces_drain(txf_forces *forces, txf_error *error) {
    const txf_site *site = forces->flow->site;
    for (int slot = 0; slot < forces->backlog.count && !error->status; slot++) {
        txf_box sample = txf_box_slab(site->block, 1, slot, slot + 1);
        float *rows = txf_field_fetch(forces->rows, sample, error);
        double *force = rows ? txf_series_add(&forces->series, forces->backlog.steps[slot], error) : NULL;
        for (size_t row = 0, count = txf_box_cells(sample); force && row < count; row++)
            for (size_t axis = 0; axis < 3; axis++) force[axis] += (double)rows[3 * row + axis];
        free(rows);
        if (force) site->ranks->reduce(site->ranks, TXF_SUM, force, 3, error);
    }
    forces->backlog.count = 0;
    return error->status == TXF_OK;
}

txf_series *txf_forces_series(txf_forces *forces) { return forces ? &forces->series : NULL; }
