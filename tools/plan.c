#include "tools/plan.h"

#include "core/base/hash.h"
#include "core/base/host.h"
#include "core/scene/guidelines.h"
#include "core/scene/traits.h"

static txf_scene *load_scene(const txf_plan *plan, const txf_options *options, txf_error *error) {
    txf_earlier_case earlier =
        plan->checkpoint ? txf_checkpoint_case(plan->checkpoint) : (txf_earlier_case){0};
    txf_case *c = txf_case_open(options->argument, options->text, options->settings,
                                plan->checkpoint ? &earlier : NULL, error);
    if (!c || plan->checkpoint || !options->serve || txf_case_add_tracer(c, error))
        return txf_scene_outline(c, error);
    txf_case_destroy(c);
    return NULL;
}

// Each rank has its own command line and reads the case for itself. Were they to differ, they would wait for
// messages that never come.
static bool check_unanimous(const txf_plan *plan, const txf_communicator *world, const txf_options *options,
                            txf_error *error) {
    const txf_scene *scene = plan->scene;
    const txf_setup *setup = &scene->setup;
    json_t *traits = txf_scene_traits(scene);
    char *text = json_dumps(traits, 0);
    int64_t rest[] = {scene->steps,           scene->checkpoint_stride,    setup->mean_from,
                      setup->mean_stride,     setup->probe_stride,         scene->c->map_count,
                      scene->c->write_fields, scene->c->write_checkpoints, options->steps,
                      options->resume,        scene->series_stride,        scene->c->series_stride,
                      options->serve,         scene->c->write_report,      scene->c->order_count};
    uint64_t own = text ? txf_hash_bytes(text, strlen(text)) : 0;
    for (int i = 0; i < TXF_COUNT(rest); i++) own = txf_mix(own ^ (uint64_t)rest[i]);
    for (int i = 0; i < TXF_STATISTICS; i++) own = txf_mix(own ^ scene->c->statistics[i]);
    uint64_t sum = own;
    free(text);
    json_decref(traits);
    return world->reduce(world, TXF_INTEGER_SUM, &sum, 1, error) &&
           (sum == own * (uint64_t)world->size ||
            txf_fail(error, TXF_BAD_INPUT,
                     "the ranks were given different runs; only --backend and --device may differ "
                     "between them"));
}

static bool check_series_fits(const txf_scene *scene, txf_error *error) {
    double needed = txf_scene_series_bytes(scene), room = txf_host_memory() / 2; // it is copied as it grows
    return needed <= room || txf_fail(error, TXF_NO_DEVICE,
                                      "the series of %d probes needs %.3g GB of host memory, and there is "
                                      "room for %.3g GB. An output.probes.every of %.2g s would fit",
                                      scene->c->probe_count, needed / 1e9, room / 1e9,
                                      1.2 * (double)scene->setup.probe_stride * scene->dt * needed / room);
}

bool txf_plan_make(txf_plan *plan, const txf_invocation *invocation, const txf_options *options,
                   txf_error *error) {
    txf_crew *crew = &plan->crew;
    if (plan->checkpoint) crew->precision = (txf_format)txf_checkpoint_precision(plan->checkpoint);
    txf_scene *scene = plan->scene = load_scene(plan, options, error);
    if (!scene || !check_unanimous(plan, invocation->world, options, error) ||
        !txf_crew_gather(crew, invocation->world, options, scene->setup.bgk, error) ||
        !txf_crew_place(crew, &scene->setup, options, error))
        return false;
    if (crew->idle) return true;
    const txf_communicator *ranks = crew->site.ranks;
    if (ranks->size < crew->world->size)
        txf_case_warn(scene->c,
                      "the lattice is too small to cut into %d blocks, so only %d of the ranks compute",
                      crew->world->size, ranks->size);
    plan->summary = (txf_summary){.scene = scene,
                                  .site = &crew->site,
                                  .members = crew->members,
                                  .shares = crew->shares,
                                  .command = invocation->line,
                                  .solid_volume = -1};
    txf_survey survey;
    if (!txf_crew_check_fit(crew, scene->c->frame.cell, error) || !check_series_fits(scene, error) ||
        !txf_scene_voxelize(scene, error) || !txf_scene_survey(scene, ranks, &survey, error) ||
        (plan->checkpoint && !txf_checkpoint_adopt_solids(plan->checkpoint, scene, ranks, &survey, error)) ||
        !txf_scene_place_points(scene, error))
        return false;
    plan->summary.solid_volume = survey.volume * pow(scene->c->frame.cell, 3);
    txf_scene_check_guidelines(scene, &survey);
    return !plan->checkpoint || txf_checkpoint_match(plan->checkpoint, scene, error);
}

bool txf_plan_end(txf_plan *plan, txf_error *error) {
    bool ok = txf_crew_dismiss(&plan->crew, error);
    free(plan->summary.probes);
    txf_scene_destroy(plan->scene);
    txf_checkpoint_close(plan->checkpoint);
    return ok;
}

// For four significant digits, or all the whole ones.
static int decimals_of(double value) { return value > 0 ? txf_max(3 - (int)floor(log10(value)), 0) : 0; }

void txf_plan_show(txf_plan *plan) {
    const txf_scene *scene = plan->scene;
    const txf_case *c = scene->c;
    const int *n = c->frame.cells;
    double cell = c->frame.cell, bytes = txf_shares_bytes(plan->crew.shares, plan->crew.site.ranks->size);
    printf("Lattice   %d x %d x %d cells of %g m, covering %g x %g x %g m\n", n[0], n[1], n[2], cell,
           n[0] * cell, n[1] * cell, n[2] * cell);
    printf("Time      %lld steps of %.4g s, to %g s; the relaxation time is %.7g\n", (long long)scene->steps,
           scene->dt, c->duration, 0.5 + 3 * scene->setup.viscosity);
    if (c->spin_up > 0)
        printf("Spin-up   %g s before t = 0, in %lld of those steps\n", c->spin_up,
               (long long)scene->setup.spin_up_steps);
    if (scene->setup.mean_stride) printf("Means     from %g s\n", c->average_from);
    for (int i = 0; i < c->finding_count; i++) printf("File      %s\n", c->findings[i]);
    const txf_circle *kept = &c->geometry.surroundings;
    if (kept->radius > 0)
        printf(
            "Focus     solids are kept within %.4g m of (%.6g, %.6g) m, and beyond that the land is open\n",
            kept->radius, kept->centre[0], kept->centre[1]);
    if (c->geometry.terrain.raster)
        printf("Terrain   z = 0 is at an elevation of %.6g m, and the ground rises by %.4g m\n",
               c->geometry.terrain.floor, c->geometry.terrain.relief);
    if (!txf_geometry_is_empty(&c->geometry) && plan->summary.solid_volume >= 0)
        printf("Geometry  buildings: %d; tallest solid: %.4g m; solid volume: %.*g m3\n",
               c->geometry.buildings, c->geometry.tallest, plan->summary.solid_volume < 1e4 ? 4 : 12,
               plan->summary.solid_volume);
    const txf_fidelity *fidelity = &c->solids.fidelity;
    if (fidelity->known && c->geometry.shape_count)
        printf("          true volume: %.*f m3; area facing the wind: %.*f m2 in cells, and truly %.*f m2\n",
               decimals_of(fidelity->true_volume), fidelity->true_volume, decimals_of(fidelity->frontal),
               fidelity->frontal, decimals_of(fidelity->true_frontal), fidelity->true_frontal);
    printf("Points    sources: %d; probes: %d\n", c->source_count, c->probe_count);
    txf_crew_show(&plan->crew);
    if (isfinite(bytes))
        printf("Memory    %.4g %s on the device%s\n", bytes / (bytes < 1e9 ? 1e6 : 1e9),
               bytes < 1e9 ? "MB" : "GB", plan->crew.site.ranks->size > 1 ? "s together" : "");
    if (txf_scene_series_bytes(scene) >= 1e6)
        printf("          %.4g MB on the host for the probes' series\n", txf_scene_series_bytes(scene) / 1e6);
    txf_plan_show_warnings(plan);
}

void txf_plan_show_warnings(txf_plan *plan) {
    const txf_case *c = plan->scene->c;
    for (; plan->crew.world->rank == 0 && plan->warnings_shown < c->warnings.count; plan->warnings_shown++)
        fprintf(stderr, "Warning: %s\n", c->warnings.lines[plan->warnings_shown]);
}
