#include "core/simulation/downsample.h"

#include <assert.h>

#include "core/solver/solver_parts.h"

static_assert(sizeof(txf_point_values) == DOWNSAMPLE_CHANNELS * sizeof(float), "the kernel writes these");

bool txf_downsample_prepare(txf_downsample *d, txf_error *error) {
    const txf_subdomain *subdomain = &d->solver->subdomain;
    txf_flow *flow = d->solver->flow;
    d->own = txf_box_subsample(subdomain->block, d->grid.stride);
    if (d->field || !txf_box_cells(d->own)) return true;
    txf_layout layout = {.box = txf_box_from(d->own, d->own.lo), .channels = 1};
    layout.box.hi[0] *= DOWNSAMPLE_CHANNELS;
    d->registry.device = subdomain->device;
    txf_registry_add(&d->registry, &d->field, (txf_declaration){"view", .layout = layout}, error);
    txf_field **tracer = txf_registry_slot(flow->registry, d->tracer);
    txf_kernel_options kernel = {
        "downsample", .switches = {txf_subdomain_storage_switch(subdomain), tracer ? "TRACER" : NULL},
        .random_access = true, .parameter_bytes = sizeof(Downsample)};
    d->pass = txf_pass_create(
        &d->registry, (txf_pass_options){kernel, {&flow->state, &flow->flags, tracer}, &d->field}, error);
    if (d->pass) d->transfer = txf_transfer_create(d->field, NULL, error);
    if (!d->transfer) txf_downsample_free(d);
    return d->transfer != NULL;
}

static bool read_back(txf_downsample *d, txf_error *error) {
    const Fluid *fluid = &d->solver->flow->fluid;
    const int *lo = d->own.lo, n = d->grid.stride;
    float x = (float)(lo[0] * n), y = (float)(lo[1] * n), z = (float)(lo[2] * n);
    Downsample parameters = {x, y, z, (float)n, fluid->ax, fluid->ay, fluid->az, (float)d->speed_unit};
    return txf_pass_run(d->pass, txf_field_layout(d->field)->box, &parameters, error) &&
           txf_transfer_read(d->transfer, error) && txf_transfer_arrived(d->transfer, true, error) &&
           !error->status;
}

bool txf_downsample_take(txf_downsample *d, txf_volume *volume, txf_error *error) {
    const txf_communicator *ranks = d->solver->subdomain.ranks;
    bool ok = (ranks->rank != 0 || volume->points || txf_volume_create(volume, d->grid, error)) &&
              txf_downsample_prepare(d, error) && (!d->field || read_back(d, error));
    double failures = !ok;
    txf_error shared = {0}; // kept apart, since ranks cannot continue after an error that they agree on
    if (ranks->reduce(ranks, TXF_SUM, &failures, 1, &shared) && failures == 0 &&
        txf_ranks_gather_boxes(ranks, d->own, d->field ? txf_transfer_values(d->transfer) : NULL,
                               sizeof *volume->points, d->grid.box, volume->points, &shared))
        return true;
    return txf_fail(error, TXF_FAILED, "%s",
                    shared.status ? shared.message : "another rank could not read its block");
}

void txf_downsample_free(txf_downsample *d) {
    txf_transfer_destroy(d->transfer);
    txf_registry_clear(&d->registry);
    *d = (txf_downsample){d->solver, d->grid, d->speed_unit, .tracer = d->tracer};
}
