#include "core/view/glimpse.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(txf_point_values) == GLIMPSE_CHANNELS * sizeof(float), "the kernel writes these");

static txf_field *tracer_of(const txf_glimpse *g) {
    return g->tracer ? g->tracer : txf_plume_concentration(g->solver->plume);
}

bool txf_glimpse_prepare(txf_glimpse *g, txf_error *error) {
    const txf_solver *solver = g->solver;
    const txf_site *site = &solver->site;
    g->own = txf_box_thin(site->block, g->grid.stride);
    if (g->field || !txf_box_cells(g->own)) return true;
    txf_layout layout = {.box = txf_box_from(g->own, g->own.lo), .channels = 1};
    layout.box.hi[0] *= GLIMPSE_CHANNELS;
    g->field = txf_field_create(site->device, &layout, error);
    txf_kernel_options options = {
        .name = "glimpse",
        .roams = true,
        .switches = {txf_site_storage_switch(site), solver->plume ? "TRACER" : NULL},
        .inputs = {solver->flow->state, solver->flow->kinds, tracer_of(g)},
        .output = g->field,
        .parameter_bytes = sizeof(Glimpse)};
    if (g->field) g->kernel = txf_kernel_create(site->device, &options, error);
    if (g->kernel) g->transfer = txf_transfer_create(g->field, false, error);
    if (!g->transfer) txf_glimpse_free(g);
    return g->transfer != NULL;
}

static bool read_own(txf_glimpse *g, txf_volume *volume, txf_error *error) {
    const txf_flow *flow = g->solver->flow;
    const int *first = g->own.lo, stride = g->grid.stride;
    Glimpse parameters = {(float)(first[0] * stride),
                          (float)(first[1] * stride),
                          (float)(first[2] * stride),
                          (float)stride,
                          flow->fluid.ax,
                          flow->fluid.ay,
                          flow->fluid.az,
                          (float)g->speed_unit};
    txf_launch launch = {.inputs = {flow->state, flow->kinds, tracer_of(g)},
                         .output = g->field,
                         .region = txf_region_of(txf_field_layout(g->field)->box),
                         .parameters = &parameters};
    if (!txf_kernel_run(g->kernel, &launch, error) || !txf_transfer_read(g->transfer, error) ||
        !txf_transfer_arrived(g->transfer, true, error) || error->status)
        return false;
    const txf_point_values *values = (const txf_point_values *)txf_transfer_values(g->transfer);
    txf_box starts = txf_box_slab(g->own, 0, first[0], first[0] + 1);
    TXF_EACH_CELL(start, starts) {
        memcpy(volume->points + txf_box_index(g->grid.box, start), values + txf_box_index(g->own, start),
               (size_t)txf_box_size(g->own, 0) * sizeof *values);
    }
    return true;
}

bool txf_glimpse_take(txf_glimpse *g, txf_volume *volume, txf_error *error) {
    const txf_communicator *ranks = g->solver->site.ranks;
    size_t bytes = txf_box_cells(g->grid.box) * sizeof *volume->points;
    if (volume->points && ranks->size > 1) memset(volume->points, 0, bytes); // the others add theirs
    bool ok = (volume->points || txf_volume_create(volume, g->grid, error)) &&
              txf_glimpse_prepare(g, error) && (!g->field || read_own(g, volume, error));
    double failures = !ok;
    txf_error shared = {0}; // an error that the ranks agree on is their last
    if (ranks->reduce(ranks, TXF_SUM, &failures, 1, &shared) && failures == 0 &&
        ranks->reduce(ranks, TXF_INTEGER_SUM, volume->points, bytes / sizeof(uint64_t), &shared))
        return true;
    return txf_fail(error, TXF_FAILED, "%s",
                    shared.status ? shared.message : "another rank could not read its block");
}

void txf_glimpse_free(txf_glimpse *g) {
    txf_transfer_destroy(g->transfer);
    txf_kernel_destroy(g->kernel);
    txf_field_destroy(g->field);
    *g =
        (txf_glimpse){.solver = g->solver, .grid = g->grid, .speed_unit = g->speed_unit, .tracer = g->tracer};
}
