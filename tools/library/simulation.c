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

// Idle ranks wait here for the others. If there are none, this returns while the device is still working.
static bool advance(txf_simulation *s, int64_t steps, txf_error *error) {
    for (int64_t i = 0; i < steps && !error->status; i++)
        if (!txf_simulation_advance(s, error)) txf_simulation_explain(s, error);
    const txf_placement *p = &s->placement;
    bool has_idle = p->idle || p->subdomain.ranks->size < p->context->world->size;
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

void txf_simulation_destroy(txf_simulation *s) {
    if (s) txf_simulation_end(s, &(txf_error){0});
    free(s);
}

bool txf_simulation_step(txf_simulation *s, int steps, txf_error *error) {
    if (steps < 0) txf_error_set(error, TXF_BAD_INPUT, "a simulation cannot take %d steps", steps);
    return is_ok(s, error) && advance(s, steps, error);
}

double txf_simulation_time_step(const txf_simulation *s) { return s ? s->model->dt : 0; }

double txf_simulation_time(const txf_simulation *s) { return s ? txf_model_time_at(s->model, s->steps) : 0; }

const char *txf_simulation_warning(const txf_simulation *s, int number) {
    const txf_warnings *warnings = s ? &s->model->c->warnings : NULL;
    return warnings && number >= 0 && number < warnings->count ? warnings->lines[number] : NULL;
}

// Broadcasts rank 0's result. `cause` is an input error that all computing ranks find: it is recoverable.
static bool broadcast(const txf_simulation *s, txf_error *cause, void *result, size_t size,
                      txf_error *error) {
    const txf_communicator *world = s->placement.context->world;
    if (!agree(s, error) || !world->broadcast(world, cause, sizeof *cause, error)) return false;
    return cause->status ? txf_fail(error, cause->status, "%s", cause->message)
                         : world->broadcast(world, result, size, error);
}

bool txf_simulation_sample(txf_simulation *s, double x, double y, double z, txf_sample *sample,
                           txf_error *error) {
    if (!isfinite(x + y + z)) txf_error_set(error, TXF_BAD_INPUT, "a sample's position must be finite");
    if (!is_ok(s, error)) return false;
    txf_model *model = s->model;
    txf_point point = {"the sample", {x, y, z}, model->c->tree};
    txf_stencil stencil;
    txf_error cause = {0};
    if (s->solver && txf_place_point(model->c, &point, &stencil, (double[3]){0}, &cause)) {
        txf_reading *r = txf_read_at_points(model, s->solver, &point, &stencil, 1, false, error);
        if (r)
            *sample = (txf_sample){{r->velocity[0], r->velocity[1], r->velocity[2]},
                                   r->pressure,
                                   r->statistics[TXF_MEAN_CONCENTRATION]};
        free(r);
    }
    return broadcast(s, &cause, sample, sizeof *sample, error);
}

bool txf_simulation_hash(txf_simulation *s, uint64_t *hash, txf_error *error) {
    if (!is_ok(s, error)) return false;
    if (s->solver && txf_solver_finish(s->solver, error)) txf_solver_hash(s->solver, hash, error);
    return broadcast(s, &(txf_error){0}, hash, sizeof *hash, error);
}
