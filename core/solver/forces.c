#include "core/solver/forces.h"

#include <stdlib.h>

// The part of one level.
typedef struct part {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the subdomain along y, and each queued sample
    txf_pass *momentum_exchange;
} part;

struct txf_forces {
    part parts[TXF_MAX_LEVELS];
    int count;
    txf_sample_queue queue;
    txf_series series;
};

txf_forces *txf_forces_create(txf_flow *flow, txf_error *error) {
    txf_forces *forces = txf_flow_allocate(flow, sizeof *forces, error);
    if (!forces) return NULL;
    txf_registry *registry = flow->registry;
    forces->series.width = 3;
    txf_registry_own(registry, &forces->series, txf_series_free, error);
    int capacity = txf_sample_queue_capacity(flow->subdomain->setup->force_stride);
    for (; flow; flow = flow->coarser) {
        const txf_subdomain *sub = flow->subdomain;
        part *p = &forces->parts[forces->count++];
        p->flow = flow;
        txf_layout layout = {
            .box = txf_box_slab(sub->block, 1, 0, capacity), .channels = 3, .interleaved = true};
        txf_registry_add(registry, &p->rows, (txf_declaration){"forces", .layout = layout}, error);
        txf_kernel_options kernel = {
            "force", .switches = {txf_subdomain_storage_switch(sub), txf_subdomain_wall_switch(sub)},
            .no_alias = true, .parameter_bytes = sizeof(ForceRange)};
        p->momentum_exchange = txf_pass_create(
            registry, (txf_pass_options){kernel, {&flow->state, &flow->flags}, &p->rows}, error);
    }
    return forces;
}

static txf_box own_cells(const part *p) {
    return txf_box_intersect(p->flow->subdomain->block, txf_setup_box(p->flow->subdomain->setup));
}

static bool sample_part(const part *p, int slot, txf_error *error) {
    const txf_subdomain *sub = p->flow->subdomain;
    txf_box own = own_cells(p), covered = sub->setup->level.covered;
    float lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = sub->domain.periodic[axis] ? -1 : 0;
        hi[axis] = (float)sub->setup->cells[axis] - lo[axis];
    }
    const Fluid *f = &p->flow->fluid;
    ForceRange r = {(float)own.lo[1],
                    (float)own.hi[1],
                    lo[0],
                    hi[0],
                    lo[1],
                    hi[1],
                    lo[2],
                    hi[2],
                    f->tau,
                    f->wall_drag,
                    f->ground_drag,
                    (float)covered.lo[0],
                    (float)covered.hi[0],
                    (float)covered.lo[1],
                    (float)covered.hi[1],
                    (float)covered.hi[2]};
    return !txf_box_cells(own) ||
           txf_pass_run(p->momentum_exchange, txf_box_slab(own, 1, slot, slot + 1), &r, error);
}

bool txf_forces_sample(txf_forces *forces, txf_error *error) {
    int slot = txf_sample_queue_add(&forces->queue, &forces->series, forces->parts->flow->steps);
    for (int i = 0; slot >= 0 && i < forces->count; i++) sample_part(&forces->parts[i], slot, error);
    return error->status == TXF_OK;
}

// A level's unit of force goes with the area of its cells.
static void add_part(const part *p, int slot, double force[3], txf_error *error) {
    txf_box sample = txf_box_slab(own_cells(p), 1, slot, slot + 1);
    float *rows = txf_box_cells(own_cells(p)) ? txf_field_fetch(p->rows, sample, error) : NULL;
    double unit = 1 << 2 * p->flow->subdomain->setup->level.number;
    for (size_t row = 0, count = txf_box_cells(sample); rows && row < count; row++)
        for (size_t axis = 0; axis < 3; axis++) force[axis] += unit * (double)rows[3 * row + axis];
    free(rows);
}

bool txf_forces_flush(txf_forces *forces, txf_error *error) {
    const txf_communicator *ranks = forces->parts->flow->subdomain->ranks;
    for (int slot = 0; slot < forces->queue.count && !error->status; slot++) {
        double *force = txf_series_add(&forces->series, forces->queue.steps[slot], error);
        for (int i = 0; force && i < forces->count; i++) add_part(&forces->parts[i], slot, force, error);
        if (force) ranks->reduce(ranks, TXF_SUM, force, 3, error);
    }
    forces->queue.count = 0;
    return error->status == TXF_OK;
}

txf_series *txf_forces_series(txf_forces *forces) { return forces ? &forces->series : NULL; }
