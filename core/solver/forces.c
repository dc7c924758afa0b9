#include "core/solver/forces.h"

#include <stdlib.h>

struct txf_forces {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the subdomain along y, and each queued sample
    txf_pass *momentum_exchange;
    txf_sample_queue queue;
    txf_series series;
};

txf_forces *txf_forces_create(txf_flow *flow, txf_error *error) {
    txf_forces *forces = txf_flow_allocate(flow, sizeof *forces, error);
    if (!forces) return NULL;
    const txf_subdomain *sub = flow->subdomain;
    *forces = (txf_forces){flow, .series.width = 3};
    txf_registry_own(flow->registry, &forces->series, txf_series_free, error);
    int capacity = txf_sample_queue_capacity(sub->setup->force_stride);
    txf_layout layout = {.box = txf_box_slab(sub->block, 1, 0, capacity), .channels = 3, .interleaved = true};
    txf_registry_add(flow->registry, &forces->rows, (txf_declaration){"forces", .layout = layout}, error);
    txf_kernel_options kernel = {
        "force", .switches = {txf_subdomain_storage_switch(sub), txf_subdomain_wall_switch(sub)},
        .no_alias = true, .parameter_bytes = sizeof(ForceRange)};
    forces->momentum_exchange = txf_pass_create(
        flow->registry, (txf_pass_options){kernel, {&flow->state, &flow->flags}, &forces->rows}, error);
    return forces;
}

bool txf_forces_sample(txf_forces *forces, txf_error *error) {
    const txf_flow *flow = forces->flow;
    const txf_subdomain *sub = flow->subdomain;
    int slot = txf_sample_queue_add(&forces->queue, &forces->series, flow->steps);
    if (slot < 0) return true;
    float lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = sub->domain.periodic[axis] ? -1 : 0;
        hi[axis] = (float)sub->setup->cells[axis] - lo[axis];
    }
    const Fluid *f = &flow->fluid;
    float from = (float)sub->block.lo[1], to = (float)sub->block.hi[1];
    ForceRange r = {from, to, lo[0], hi[0], lo[1], hi[1], lo[2], hi[2], f->tau, f->wall_drag, f->ground_drag};
    return txf_pass_run(forces->momentum_exchange, txf_box_slab(sub->block, 1, slot, slot + 1), &r, error);
}

bool txf_forces_flush(txf_forces *forces, txf_error *error) {
    const txf_subdomain *sub = forces->flow->subdomain;
    for (int slot = 0; slot < forces->queue.count && !error->status; slot++) {
        txf_box sample = txf_box_slab(sub->block, 1, slot, slot + 1);
        float *rows = txf_field_fetch(forces->rows, sample, error);
        double *force = rows ? txf_series_add(&forces->series, forces->queue.steps[slot], error) : NULL;
        for (size_t row = 0, count = txf_box_cells(sample); force && row < count; row++)
            for (size_t axis = 0; axis < 3; axis++) force[axis] += (double)rows[3 * row + axis];
        free(rows);
        if (force) sub->ranks->reduce(sub->ranks, TXF_SUM, force, 3, error);
    }
    forces->queue.count = 0;
    return error->status == TXF_OK;
}

txf_series *txf_forces_series(txf_forces *forces) { return forces ? &forces->series : NULL; }
