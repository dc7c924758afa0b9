#include "tools/plan.h"

#include "tools/backends.h"

bool txf_site_open(txf_site *site, const txf_setup *setup, const txf_options *options, txf_error *error) {
    txf_device *device = txf_device_choose(txf_backends, options->backend, options->device, error);
    if (!device) return false;
    txf_storage storage =
        options->storage < 0 ? txf_storage_default(device, setup) : (txf_storage)options->storage;
    *site = txf_site_make(setup, &txf_single_rank, device, storage);
    return txf_site_validate(site, error);
}

void txf_site_show(const txf_site *site) {
    const txf_adapter *adapter = txf_device_adapter(site->device);
    printf("Back end  %s, storing %s in fp32\n", txf_backend_name(adapter->backend),
           txf_storage_names[site->storage]);
    printf("Device    %s, %s%s\n", adapter->name, adapter->driver,
           adapter->is_gpu ? "" : ": in software, not on a GPU");
}

// The device memory that the domain would need with cells `coarsening` times as large.
static double bytes_if_coarser(const txf_site *site, double coarsening, int cells[3]) {
    txf_setup setup = *site->setup;
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = setup.cells[axis] = (int)fmax(round(setup.cells[axis] / coarsening), 1);
    txf_site coarser = txf_site_make(&setup, site->ranks, site->device, site->storage);
    return txf_solver_bytes(&coarser);
}

bool txf_site_check_fit(const txf_site *site, double cell, txf_error *error) {
    const txf_adapter *adapter = txf_device_adapter(site->device);
    double needed = txf_solver_bytes(site),
           room = fmin(0.97 * adapter->memory, 1e18); // the driver needs some too
    if (needed <= room) return true;

    int cells[3];
    double coarsening = 1;
    while (bytes_if_coarser(site, coarsening, cells) > 0.95 * room && coarsening < 1e7) coarsening *= 1.01;
    char shortage[256], remedy[64] = "";
    if (isinf(needed))
        snprintf(shortage, sizeof shortage, "is more than the largest texture of %s can hold", adapter->name);
    else
        snprintf(shortage, sizeof shortage, "needs %.4g GB, and %s has %.4g GB free", needed / 1e9,
                 adapter->name, adapter->memory / 1e9);
    if (cell > 0)
        snprintf(remedy, sizeof remedy, ": the same domain with a cell of %.3g m", cell * coarsening);
    const int *asked = site->setup->cells;
    return txf_fail(error, TXF_NO_DEVICE, "a lattice of %d x %d x %d %s. One of %d x %d x %d would fit%s",
                    asked[0], asked[1], asked[2], shortage, cells[0], cells[1], cells[2], remedy);
}

bool txf_plan_make(txf_plan *plan, const txf_invocation *invocation, const txf_options *options,
                   txf_error *error) {
    plan->scene = txf_scene_create(txf_case_load(options->argument, options->settings, error), error);
    if (!plan->scene || !txf_site_open(&plan->site, &plan->scene->setup, options, error)) return false;
    plan->summary = (txf_summary){
        .scene = plan->scene, .site = &plan->site, .command = invocation->line, .solid_volume = -1};
    return txf_site_check_fit(&plan->site, plan->scene->c->frame.cell, error) &&
           txf_scene_solid_volume(plan->scene, plan->site.ranks, &plan->summary.solid_volume, error);
}

void txf_plan_free(txf_plan *plan) {
    txf_device_close(plan->site.device);
    txf_scene_destroy(plan->scene);
}

void txf_plan_show(txf_plan *plan) {
    const txf_scene *scene = plan->scene;
    const txf_case *c = scene->c;
    const int *n = c->frame.cells;
    double cell = c->frame.cell, bytes = txf_solver_bytes(&plan->site);
    printf("Lattice   %d x %d x %d cells of %g m, covering %g x %g x %g m\n", n[0], n[1], n[2], cell,
           n[0] * cell, n[1] * cell, n[2] * cell);
    printf("Time      %lld steps of %.4g s, to %g s; the relaxation time is %.7g\n", (long long)scene->steps,
           scene->dt, c->duration, 0.5 + 3 * scene->setup.viscosity);
    if (!txf_geometry_is_empty(&c->geometry) && plan->summary.solid_volume >= 0)
        printf("Geometry  buildings: %d; tallest solid: %.4g m; solid volume: %.*g m3\n",
               c->geometry.buildings, c->geometry.tallest, plan->summary.solid_volume < 1e4 ? 4 : 12,
               plan->summary.solid_volume);
    printf("Points    sources: %d; probes: %d\n", c->source_count, c->probe_count);
    txf_site_show(&plan->site);
    if (isfinite(bytes))
        printf("Memory    %.4g %s on the device\n", bytes / (bytes < 1e9 ? 1e6 : 1e9),
               bytes < 1e9 ? "MB" : "GB");
    txf_plan_show_warnings(plan);
}

void txf_plan_show_warnings(txf_plan *plan) {
    const txf_case *c = plan->scene->c;
    for (; plan->warnings_shown < c->warning_count; plan->warnings_shown++)
        fprintf(stderr, "Warning: %s\n", c->warnings[plan->warnings_shown]);
}
