#include "core/solver/forces.h"

#include <stdlib.h>

struct txf_forces {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the block along y, and each waiting sample
    txf_pass *momentum_exchange;
    txf_sample_queue queue;
    txf_series series;
};

txf_forces *txf_forces_create(txf_flow *flow, txf_error *error) {
    txf_forces *forces =
        error->status ? NULL : txf_pool_allocate(&flow->registry->pool, 1, sizeof *forces, error);
    if (!forces) return NULL;
    const txf_subdomain *subdomain = flow->subdomain;
    *forces = (txf_forces){flow, .series.width = 3};
    txf_registry_own(flow->registry, &forces->series, txf_series_free, error);
    txf_layout layout = {.box = txf_box_slab(subdomain->block, 1, 0,
                                             txf_sample_queue_capacity(subdomain->setup->force_stride)),
                         .channels = 3,
                         .interleaved = true};
    txf_registry_add(flow->registry, &forces->rows, (txf_declaration){"forces", .layout = layout}, error);
    txf_kernel_options kernel = {
        "force", .switches = {txf_subdomain_storage_switch(subdomain), txf_subdomain_wall_switch(subdomain)},
        .no_alias = true, .parameter_bytes = sizeof(ForceRange)};
    forces->momentum_exchange = txf_pass_create(
        flow->registry, (txf_pass_options){kernel, {&flow->state, &flow->flags}, &forces->rows}, error);
    return forces;
}

bool txf_forces_sample(txf_forces *forces, txf_error *error) {
    const txf_flow *flow = forces->flow;
    const txf_subdomain *subdomain = flow->subdomain;
    int slot = txf_sample_queue_add(&forces->queue, &forces->series, flow->steps);
    if (slot < 0) return true;
    float lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = subdomain->domain.periodic[axis] ? -1 : 0;
        hi[axis] = (float)subdomain->setup->cells[axis] - lo[axis];
    }
    ForceRange balance = {(float)subdomain->block.lo[1],
                          (float)subdomain->block.hi[1],
                          lo[0],
                          hi[0],
                          lo[1],
                          hi[1],
                          lo[2],
                          hi[2],
                          flow->fluid.tau,
                          flow->fluid.wall_drag,
                          flow->fluid.ground_drag};
    return txf_pass_run(forces->momentum_exchange, txf_box_slab(subdomain->block, 1, slot, slot + 1),
                        &balance, error);
}

bool txf_forces_flush(txf_forces *forces, txf_error *error) {
    const txf_subdomain *subdomain = forces->flow->subdomain;
    for (int slot = 0; slot < forces->queue.count && !error->status; slot++) {
        txf_box sample = txf_box_slab(subdomain->block, 1, slot, slot + 1);
        float *rows = txf_field_fetch(forces->rows, sample, error);
        double *force = rows ? txf_series_add(&forces->series, forces->queue.steps[slot], error) : NULL;
        for (size_t row = 0, count = txf_box_cells(sample); force && row < count; row++)
            for (size_t axis = 0; axis < 3; axis++) force[axis] += (double)rows[3 * row + axis];
        free(rows);
        if (force) subdomain->ranks->reduce(subdomain->ranks, TXF_SUM, force, 3, error);
    }
    forces->queue.count = 0;
    return error->status == TXF_OK;
}

txf_series *txf_forces_series(txf_forces *forces) { return forces ? &forces->series : NULL; }
