// The public API's simulation: a case, stepped and sampled.
#include "core/output/reading.h"
#include "core/scene/guidelines.h"
#include "core/scene/placement.h"
#include "core/scene/steering.h"
#include "tools/library/context.h"

struct txf_simulation {
    txf_scene *scene;
    const txf_communicator *team;
    txf_solver *solver;
};

static bool steer(txf_simulation *s, txf_error *error) {
    return txf_steering_obey(s->scene, s->solver->flow->steps, error) &&
           txf_solver_open_faces(s->solver, error);
}

static bool start(txf_simulation *s, const txf_context *context, txf_error *error) {
    const txf_setup *setup = &s->scene->setup;
    txf_domain domain = txf_setup_domain(setup);
    s->team = txf_context_divide(context, &domain, TXF_ANY_BLOCKS, error);
    double lacks_tiles = !txf_device_runs_tiles(context->device);
    if (!s->team || !s->team->reduce(s->team, TXF_MAXIMUM, &lacks_tiles, 1, error)) return false;
    txf_site site = txf_site_make(setup, s->team, context->device,
                                  lacks_tiles > 0 || setup->bgk ? TXF_POPULATIONS : TXF_MOMENTS);
    if (txf_solver_bytes(&site) > txf_device_room(context->device))
        return txf_fail(error, TXF_NO_DEVICE,
                        "the case does not fit on %s; 'texelflow check' says what would",
                        txf_context_device(context));
    txf_survey survey;
    if (!txf_scene_voxelize(s->scene, error) || !txf_scene_place_points(s->scene, error) ||
        !txf_scene_survey(s->scene, s->team, &survey, error))
        return false;
    txf_scene_check_guidelines(s->scene, &survey);
    s->solver = txf_solver_create(&site, error);
    bool ok = s->solver && steer(s, error);
    while (ok && s->solver->flow->steps < setup->spin_up_steps)
        ok = txf_solver_step(s->solver, error) && steer(s, error);
    return ok;
}

txf_simulation *txf_simulation_load(txf_context *context, const char *path, const char *const *settings,
                                    txf_error *error) {
    txf_simulation *s = txf_context_sound(context, error) ? txf_allocate(1, sizeof *s, error) : NULL;
    if (!s) return NULL;
    s->scene = txf_scene_outline(txf_case_load(path ? path : "", settings, error), error);
    if (s->scene) start(s, context, error);
    const txf_communicator *ranks = s->team ? s->team : context->world;
    if (ranks->agree(ranks, error)) return s;
    txf_simulation_destroy(s);
    return NULL;
}

void txf_simulation_destroy(txf_simulation *simulation) {
    if (!simulation) return;
    txf_solver_destroy(simulation->solver);
    txf_context_reunite(simulation->team, &(txf_error){0});
    txf_scene_destroy(simulation->scene);
    free(simulation);
}

static bool sound(const txf_simulation *s, txf_error *error) {
    if (!s) return txf_fail(error, TXF_BAD_INPUT, "the simulation is NULL");
    return !error->status || s->team->agree(s->team, error);
}

bool txf_simulation_step(txf_simulation *simulation, int steps, txf_error *error) {
    if (steps < 0) txf_error_set(error, TXF_BAD_INPUT, "a simulation cannot take %d steps", steps);
    for (int i = 0; i < steps && sound(simulation, error); i++)
        if (txf_solver_step(simulation->solver, error)) steer(simulation, error);
    return sound(simulation, error);
}

double txf_simulation_time_step(const txf_simulation *simulation) {
    return simulation ? simulation->scene->dt : 0;
}

double txf_simulation_time(const txf_simulation *simulation) {
    return simulation ? txf_scene_time_at(simulation->scene, simulation->solver->flow->steps) : 0;
}

const char *txf_simulation_warning(const txf_simulation *simulation, int number) {
    const txf_case *c = simulation ? simulation->scene->c : NULL;
    return c && number >= 0 && number < c->warnings.count ? c->warnings.lines[number] : NULL;
}

bool txf_simulation_sample(txf_simulation *simulation, double x, double y, double z, txf_sample *sample,
                           txf_error *error) {
    if (!isfinite(x + y + z)) txf_error_set(error, TXF_BAD_INPUT, "a sample's position must be finite");
    if (!sound(simulation, error)) return false;
    txf_case *c = simulation->scene->c;
    txf_stencil stencil;
    txf_point point = {"the sample", {x, y, z}, c->tree};
    if (!txf_place_point(c, &point, &stencil, (double[3]){0}, error)) return false; // on all ranks alike
    txf_reading *found =
        txf_read_at_points(simulation->scene, simulation->solver, &point, &stencil, 1, false, error);
    if (!found) return sound(simulation, error);
    txf_reading r = *found;
    free(found);
    *sample = (txf_sample){
        {r.velocity[0], r.velocity[1], r.velocity[2]}, r.pressure, r.statistics[TXF_MEAN_CONCENTRATION]};
    return true;
}
