#include "core/solver/stability.h"

#include <stdlib.h>

struct txf_stability {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the block along y
    txf_pass *search;
};

// The channels that kernels/health.h stores.
typedef struct row {
    float healthy, healthy_y, fastest, energy;
} row;

txf_stability *txf_stability_create(txf_flow *flow, txf_error *error) {
    txf_stability *stability =
        error->status ? NULL : txf_pool_allocate(&flow->registry->pool, 1, sizeof *stability, error);
    if (!stability) return NULL;
    const txf_subdomain *subdomain = flow->subdomain;
    stability->flow = flow;
    txf_layout layout = {.box = txf_box_slab(subdomain->block, 1, 0, 1),
                         .channels = sizeof(row) / sizeof(float),
                         .interleaved = true};
    txf_registry_add(flow->registry, &stability->rows, (txf_declaration){"rows", .layout = layout}, error);
    txf_kernel_options kernel = {"stability", .switches = {txf_subdomain_storage_switch(subdomain)},
                                 .parameter_bytes = sizeof(RowRange)};
    stability->search = txf_pass_create(
        flow->registry, (txf_pass_options){kernel, {&flow->state, &flow->flags}, &stability->rows}, error);
    return stability;
}

bool txf_stability_check(txf_stability *stability, txf_stability_report *diagnosis, txf_error *error) {
    const txf_subdomain *subdomain = stability->flow->subdomain;
    txf_box box = txf_field_layout(stability->rows)->box;
    RowRange range = {(float)subdomain->block.lo[1], (float)subdomain->block.hi[1]};
    row *rows = txf_pass_run(stability->search, box, &range, error)
                    ? (row *)txf_field_fetch(stability->rows, box, error)
                    : NULL;
    if (!rows) return false;

    double length = txf_box_size(subdomain->block, 1), fastest = 0,
           sums[5] = {0}; // of x, y, z and 1 over the diverged cells, and the energy
    const row *found = rows;
    TXF_EACH_CELL(cell, box) {
        double diverged = length - (double)found->healthy;
        sums[0] += diverged * cell[0];
        sums[1] += diverged * subdomain->block.lo[1] +
                   (diverged > 0 ? length * (length - 1) / 2 - (double)found->healthy_y : 0);
        sums[2] += diverged * cell[2];
        sums[3] += diverged;
        sums[4] += (double)found->energy;
        fastest = fmax(fastest, (double)found++->fastest);
    }
    free(rows);
    if (!subdomain->ranks->reduce(subdomain->ranks, TXF_SUM, sums, 5, error) ||
        !subdomain->ranks->reduce(subdomain->ranks, TXF_MAXIMUM, &fastest, 1, error))
        return false;
    *diagnosis = (txf_stability_report){.diverged = sums[3], .fastest = fastest, .energy = sums[4]};
    for (int axis = 0; axis < 3; axis++) diagnosis->place[axis] = sums[axis] / fmax(sums[3], 1) + 0.5;
    return true;
}
