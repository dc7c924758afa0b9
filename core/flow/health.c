#include "core/flow/health.h"

#include <stdlib.h>

struct txf_health {
    const txf_flow *flow;
    txf_field *rows; // a cell for each row of the block along y
    txf_kernel *search;
};

// The channels that kernels/health.h stores.
typedef struct row {
    float healthy, healthy_y, fastest, energy;
} row;

txf_health *txf_health_create(const txf_flow *flow, txf_error *error) {
    txf_health *health = txf_allocate(1, sizeof *health, error);
    if (!health) return NULL;
    const txf_site *site = flow->site;
    txf_layout layout = {.box = txf_box_slab(site->block, 1, 0, 1),
                         .channels = sizeof(row) / sizeof(float),
                         .interleaved = true};
    *health = (txf_health){.flow = flow, .rows = txf_field_create(site->device, &layout, error)};
    txf_kernel_options options = {.name = "health",
                                  .switches = {txf_site_storage_switch(site)},
                                  .inputs = {flow->state, flow->kinds},
                                  .output = health->rows,
                                  .parameter_bytes = sizeof(Search)};
    if (health->rows) health->search = txf_kernel_create(site->device, &options, error);
    if (health->search) return health;
    txf_health_destroy(health);
    return NULL;
}

void txf_health_destroy(txf_health *health) {
    if (!health) return;
    txf_kernel_destroy(health->search);
    txf_field_destroy(health->rows);
    free(health);
}

bool txf_health_examine(txf_health *health, txf_diagnosis *diagnosis, txf_error *error) {
    const txf_site *site = health->flow->site;
    txf_box box = txf_field_layout(health->rows)->box;
    txf_launch launch = {.inputs = {health->flow->state, health->flow->kinds},
                         .output = health->rows,
                         .region = txf_region_of(box),
                         .parameters = &(Search){(float)site->block.lo[1], (float)site->block.hi[1]}};
    row *rows = txf_kernel_run(health->search, &launch, error)
                    ? (row *)txf_field_fetch(health->rows, box, error)
                    : NULL;
    if (!rows) return false;

    double length = txf_box_size(site->block, 1), fastest = 0,
           sums[5] = {0}; // of x, y, z and 1 over the diverged cells, and the energy
    const row *found = rows;
    TXF_EACH_CELL(cell, box) {
        double diverged = length - (double)found->healthy;
        sums[0] += diverged * cell[0];
        sums[1] += diverged * site->block.lo[1] +
                   (diverged > 0 ? length * (length - 1) / 2 - (double)found->healthy_y : 0);
        sums[2] += diverged * cell[2];
        sums[3] += diverged;
        sums[4] += (double)found->energy;
        fastest = fmax(fastest, (double)found++->fastest);
    }
    free(rows);
    if (!site->ranks->reduce(site->ranks, TXF_SUM, sums, 5, error) ||
        !site->ranks->reduce(site->ranks, TXF_MAXIMUM, &fastest, 1, error))
        return false;
    *diagnosis = (txf_diagnosis){.diverged = sums[3], .fastest = fastest, .energy = sums[4]};
    for (int axis = 0; axis < 3; axis++) diagnosis->place[axis] = sums[axis] / fmax(sums[3], 1) + 0.5;
    return true;
}
