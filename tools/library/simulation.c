// The public API's simulation: the one that the commands run, stepped and sampled by the caller.
#include "core/simulation/simulation.h"

#include "core/case/stencils.h"
#include "tools/library/context.h"

// Passes a failure on to the other ranks: to those that compute first, and then to the idle ones.
static bool agree(const txf_simulation *s, txf_error *error) {
    const txf_communicator *team = s->placement.team, *world = s->placement.context->world;
    if (team) team->agree(team, error);
    return world->agree(world, error);
}

static bool is_ok(const txf_simulation *s, txf_error *error) {
    if (!s) return txf_fail(error, TXF_BAD_INPUT, "the simulation is NULL");
    return !error->status || agree(s, error);
}

// Idle ranks wait here for the others. With none, the device goes on working while the caller does.
static bool advance(txf_simulation *s, int64_t steps, txf_error *error) {
    for (int64_t i = 0; i < steps && !error->status; i++)
        if (!txf_simulation_advance(s, error)) txf_simulation_explain(s, error);
    bool has_idle =
        s->placement.idle || s->placement.subdomain.ranks->size < s->placement.context->world->size;
    return has_idle ? agree(s, error) : is_ok(s, error);
}

txf_simulation *txf_simulation_load(txf_context *context, const char *path, const char *const *settings,
                                    txf_error *error) {
    txf_simulation *s = txf_context_is_ok(context, error) ? txf_allocate(1, sizeof *s, error) : NULL;
    if (!s) return NULL;
    s->placement.context = context;
    if (txf_simulation_plan(s, context, &(txf_simulation_options){path ? path : "", .settings = settings},
                            error))
        txf_simulation_start(s, error);
    if (agree(s, error) && advance(s, s->model->setup.spin_up_steps, error)) return s;
    txf_simulation_destroy(s);
    return NULL;
}

void txf_simulation_destroy(txf_simulation *simulation) {
    if (simulation) txf_simulation_end(simulation, &(txf_error){0});
    free(simulation);
}

bool txf_simulation_step(txf_simulation *simulation, int steps, txf_error *error) {
    if (steps < 0) txf_error_set(error, TXF_BAD_INPUT, "a simulation cannot take %d steps", steps);
    return is_ok(simulation, error) && advance(simulation, steps, error);
}

double txf_simulation_time_step(const txf_simulation *simulation) {
    return simulation ? simulation->model->dt : 0;
}

double txf_simulation_time(const txf_simulation *simulation) {
    return simulation ? txf_model_time_at(simulation->model, simulation->steps) : 0;
}

const char *txf_simulation_warning(const txf_simulation *simulation, int number) {
    const txf_warnings *warnings = simulation ? &simulation->model->c->warnings : NULL;
    return warnings && number >= 0 && number < warnings->count ? warnings->lines[number] : NULL;
}

// Gives every rank rank 0's answer. A mistake that all who compute find alike spoils nothing for later calls.
static bool share(const txf_simulation *s, txf_error *mistake, void *answer, size_t size, txf_error *error) {
    const txf_communicator *world = s->placement.context->world;
    if (!agree(s, error) || !world->broadcast(world, mistake, sizeof *mistake, error)) return false;
    return mistake->status ? txf_fail(error, mistake->status, "%s", mistake->message)
                           : world->broadcast(world, answer, size, error);
}

bool txf_simulation_sample(txf_simulation *simulation, double x, double y, double z, txf_sample *sample,
                           txf_error *error) {
    if (!isfinite(x + y + z)) txf_error_set(error, TXF_BAD_INPUT, "a sample's position must be finite");
    if (!is_ok(simulation, error)) return false;
    txf_point point = {"the sample", {x, y, z}, simulation->model->c->tree};
    txf_stencil stencil;
    txf_error mistake = {0};
    if (simulation->solver &&
        txf_place_point(simulation->model->c, &point, &stencil, (double[3]){0}, &mistake)) {
        txf_reading *r =
            txf_read_at_points(simulation->model, simulation->solver, &point, &stencil, 1, false, error);
        if (r)
            *sample = (txf_sample){{r->velocity[0], r->velocity[1], r->velocity[2]},
                                   r->pressure,
                                   r->statistics[TXF_MEAN_CONCENTRATION]};
        free(r);
    }
    return share(simulation, &mistake, sample, sizeof *sample, error);
}

bool txf_simulation_hash(txf_simulation *simulation, uint64_t *hash, txf_error *error) {
    if (!is_ok(simulation, error)) return false;
    if (simulation->solver && txf_solver_finish(simulation->solver, error))
        txf_solver_hash(simulation->solver, hash, error);
    return share(simulation, &(txf_error){0}, hash, sizeof *hash, error);
}
