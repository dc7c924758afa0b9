#include "core/solver/stability.h"

#include <stdlib.h>

struct txf_stability {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the subdomain along y
    txf_pass *reduction;
};

// The channels that core/kernels/lbm/stability.h stores.
typedef struct row {
    float stable, stable_y, max_speed, energy;
} row;

txf_stability *txf_stability_create(txf_flow *flow, txf_error *error) {
    txf_stability *stability = txf_flow_allocate(flow, sizeof *stability, error);
    if (!stability) return NULL;
    const txf_subdomain *sub = flow->subdomain;
    stability->flow = flow;
    txf_box box = txf_box_slab(sub->block, 1, 0, 1);
    txf_layout layout = {.box = box, .channels = sizeof(row) / sizeof(float), .interleaved = true};
    txf_registry_add(flow->registry, &stability->rows, (txf_declaration){"rows", .layout = layout}, error);
    txf_kernel_options kernel = {"stability", .switches = {txf_subdomain_storage_switch(sub)},
                                 .parameter_bytes = sizeof(Range)};
    stability->reduction = txf_pass_create(
        flow->registry, (txf_pass_options){kernel, {&flow->state, &flow->flags}, &stability->rows}, error);
    return stability;
}

bool txf_stability_check(txf_stability *stability, txf_stability_report *report, txf_error *error) {
    const txf_subdomain *sub = stability->flow->subdomain;
    txf_box box = txf_field_layout(stability->rows)->box;
    Range range = {(float)sub->block.lo[1], (float)sub->block.hi[1]};
    if (!txf_pass_run(stability->reduction, box, &range, error)) return false;
    row *rows = (row *)txf_field_fetch(stability->rows, box, error);
    if (!rows) return false;

    double length = txf_box_size(sub->block, 1), max_speed = 0,
           sums[5] = {0}; // of x, y, z and 1 over the diverged cells, and the energy
    const row *found = rows;
    TXF_EACH_CELL(cell, box) {
        double diverged = length - (double)found->stable;
        sums[0] += diverged * cell[0];
        sums[1] += diverged * sub->block.lo[1] +
                   (diverged > 0 ? length * (length - 1) / 2 - (double)found->stable_y : 0);
        sums[2] += diverged * cell[2];
        sums[3] += diverged;
        sums[4] += (double)found->energy;
        max_speed = fmax(max_speed, (double)found++->max_speed);
    }
    free(rows);
    if (!sub->ranks->reduce(sub->ranks, TXF_SUM, sums, 5, error) ||
        !sub->ranks->reduce(sub->ranks, TXF_MAXIMUM, &max_speed, 1, error))
        return false;
    *report = (txf_stability_report){.diverged = sums[3], .max_speed = max_speed, .energy = sums[4]};
    for (int axis = 0; axis < 3; axis++) report->place[axis] = sums[axis] / fmax(sums[3], 1) + 0.5;
    return true;
}
