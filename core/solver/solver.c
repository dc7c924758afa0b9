#include "core/solver/solver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/solver/cell_flags.h"
#include "core/solver/solver_parts.h"
#include "core/solver/two_step_test.h"

static bool is_nested(const txf_setup *setup) { return setup->coarser || setup->level.number > 0; }

static double level_bytes(const txf_subdomain *sub) {
    const txf_setup *setup = sub->setup;
    return txf_flow_bytes(sub) + txf_nested_flow_bytes(sub) +
           (setup->plume_stride ? txf_transport_bytes(sub) + txf_plumes_bytes(sub) : 0) +
           (setup->plume_stride && is_nested(setup) ? txf_setup_scalars(setup) * txf_nested_plume_bytes(sub)
                                                    : 0) +
           (setup->gravity > 0 ? txf_buoyancy_bytes(sub) : 0) +
           (setup->mean_stride ? txf_means_bytes(sub) : 0) + txf_statistic_fields_bytes(sub) +
           (setup->probe_count ? txf_probes_bytes(sub) : 0);
}

double txf_solver_bytes(const txf_subdomain *sub) {
    double bytes = level_bytes(sub);
    for (txf_subdomain level = *sub; level.setup->coarser; bytes += level_bytes(&level))
        level = txf_subdomain_coarser(&level);
    return bytes;
}

static void create_scalars(txf_solver *solver, txf_error *error) {
    txf_field **slots[TXF_MAX_SCALARS] = {0};
    txf_transport_create(&solver->transport, solver->flow, error);
    for (int i = 0; i < solver->scalar_count; i++) {
        solver->plumes[i] = txf_plume_create(solver->flow, i, &solver->transport.field, error);
        if (error->status) return;
        slots[i] = txf_plume_fields_of(solver->plumes[i]).concentration;
    }
    txf_transport_bind(&solver->transport, slots, solver->scalar_count, error);
}

static void create_parts(txf_solver *solver, txf_error *error) {
    const txf_setup *setup = solver->subdomain.setup;
    txf_solver *coarser = solver->coarser;
    for (int side = 0; side < 2; side++) solver->is_slip[side] = setup->boundaries[1][side].kind == TXF_SLIP;
    txf_flow *flow = solver->flow = txf_flow_create(&solver->subdomain, &solver->registry, error);
    if (!flow) return;
    if (flow->twice.pass && !txf_two_step_test(flow, error)) flow->twice.pass = NULL;
    flow->coarser = coarser ? coarser->flow : NULL;
    solver->stability = txf_stability_create(flow, error);
    int scalars = solver->scalar_count = txf_setup_scalars(setup);
    if (scalars) create_scalars(solver, error);
    if (setup->gravity > 0) solver->buoyancy = txf_buoyancy_create(flow, error);
    if (setup->mean_stride) solver->means = txf_means_create(flow, error);
    for (int i = 0; i < txf_max(scalars, 1); i++)
        txf_statistic_fields_create(&solver->statistics[i], flow, i,
                                    solver->means ? &solver->means->samples : NULL, error);
    if (coarser) solver->nested_flow = txf_nested_flow_create(flow, error);
    for (int i = 0; i < scalars && is_nested(setup); i++)
        solver->nested_plumes[i] = txf_nested_plume_create(flow, solver->plumes[i],
                                                           coarser ? coarser->nested_plumes[i] : NULL, error);
    if (setup->level.number == 0) solver->mass_correction = txf_mass_correction_create(flow, error);
    if (setup->probe_count) solver->probes = txf_probes_create(flow, error);
    if (setup->force_stride) solver->forces = txf_forces_create(flow, error);
}

txf_solver *txf_solver_create(const txf_subdomain *sub, txf_error *error) {
    int count = 1;
    for (const txf_setup *setup = sub->setup; setup->coarser; setup = setup->coarser) count++;
    txf_solver *solver = NULL;
    while (count-- > 0 && !error->status) { // from the coarsest
        txf_solver *finer = txf_allocate(1, sizeof *finer, error);
        if (!finer) break;
        *finer = (txf_solver){*sub, .coarser = solver};
        for (int i = 0; i < count; i++) finer->subdomain = txf_subdomain_coarser(&finer->subdomain);
        create_parts(solver = finer, error);
    }
    if (txf_subdomain_agree(sub, error)) return solver;
    txf_solver_destroy(solver);
    return NULL;
}

void txf_solver_destroy(txf_solver *solver) {
    for (txf_solver *coarser; solver; solver = coarser) {
        coarser = solver->coarser;
        txf_registry_clear(&solver->registry);
        free(solver);
    }
}

bool txf_solver_update_boundaries(txf_solver *solver, txf_error *error) {
    while (solver->coarser) solver = solver->coarser;
    for (int side = 0; side < 2; side++) {
        if (!solver->is_slip[side] || solver->subdomain.setup->boundaries[1][side].kind == TXF_SLIP) continue;
        solver->is_slip[side] = false;
        if (!txf_flags_open(&solver->subdomain, solver->flow->flags, 1, side, error)) return false;
        for (int i = 0; i < solver->scalar_count; i++)
            if (!txf_plume_open(solver->plumes[i], 1, side, error)) return false;
    }
    return true;
}

// Reports the finest level that has diverged, and the greatest speed on any.
static bool check_level(txf_solver *level, txf_stability_report *report, txf_error *error) {
    const txf_level *place = &level->subdomain.setup->level;
    double max_speed = place->number ? report->max_speed : 0;
    if (!txf_stability_check(level->stability, report, error)) return false;
    report->max_speed = fmax(report->max_speed, max_speed);
    for (int axis = 0; axis < 3; axis++)
        report->place[axis] = ldexp(report->place[axis] + place->origin[axis], place->number);
    for (int i = 0; report->diverged == 0 && i < level->scalar_count; i++)
        if (!txf_plume_flush(level->plumes[i], error)) return false;
    return report->diverged == 0 &&
           (!level->coarser || txf_nested_flow_restrict_all(level->nested_flow, error));
}

bool txf_solver_check(txf_solver *solver, txf_error *error) {
    for (txf_solver *level = solver; level; level = level->coarser)
        if (!check_level(level, &solver->report, error)) // an earlier error stands
            return txf_fail(error, TXF_DIVERGED, "the flow diverged by step %" PRId64, solver->flow->steps);
    return (!solver->probes || txf_probes_flush(solver->probes, error)) &&
           (!solver->forces || txf_forces_flush(solver->forces, error));
}

// ---- A step. Each function takes the levels from the finest up to before `end`, which may be NULL.

// The finest level that has not just completed `stride` steps of its own, or NULL. Level 0 is taken to have.
static const txf_solver *first_not_due(const txf_solver *level, int stride) {
    while (level->coarser && level->flow->steps % (2LL * stride) == 0) level = level->coarser;
    return level->coarser;
}

// Each level takes a step for every two of the finer one. The halos of those that were coupled travel
// together.
static bool step_flows(txf_solver *finest, bool twice, txf_error *error) {
    txf_solver *level = finest;
    bool ok = (twice ? txf_flow_step_twice : txf_flow_step)(level->flow, error);
    for (; ok && level->coarser && level->flow->steps % 2 == 0; level = level->coarser)
        ok = txf_flow_step(level->coarser->flow, error) && txf_nested_flow_couple(level->nested_flow, error);
    const txf_solver *end = level == finest ? finest : level->coarser;
    for (level = finest; ok && level != end; level = level->coarser)
        ok = txf_halo_post(level->flow->halo, error);
    for (level = finest; ok && level != end; level = level->coarser)
        ok = txf_halo_wait(level->flow->halo, error);
    return ok;
}

static bool correct_mass(const txf_solver *finest, txf_error *error) {
    if (!finest->mass_correction || finest->flow->steps % TXF_MASS_STRIDE != 0) return true;
    for (const txf_solver *level = finest; level->coarser; level = level->coarser)
        if (!txf_nested_flow_restrict_all(level->nested_flow, error)) return false;
    return txf_mass_correction_apply(finest->mass_correction, error);
}

static bool step_scalar(txf_solver *finest, const txf_solver *end, int i, txf_error *error) {
    int64_t from[TXF_MAX_LEVELS] = {0};
    for (txf_solver *level = finest, *finer = NULL; level != end; finer = level, level = level->coarser) {
        from[level->subdomain.setup->level.number] = txf_plume_time(level->plumes[i]);
        if (!txf_plume_step(level->plumes[i], error) ||
            (level->nested_plumes[i] && !txf_nested_plume_record(level->nested_plumes[i], error)) ||
            (finer && txf_plume_has_begun(finest->plumes[i]) &&
             !txf_nested_plume_couple(finer->nested_plumes[i], error)))
            return false;
    }
    for (txf_solver *level = finest; level != end; level = level->coarser)
        txf_statistic_fields_step(&level->statistics[i], from[level->subdomain.setup->level.number],
                                  level->flow->steps, error);
    return error->status == TXF_OK;
}

// All the scalars of a level are at one time.
static bool update_transport(const txf_solver *level, txf_error *error) {
    for (int i = 0; i < level->scalar_count; i++) {
        int64_t steps = level->flow->steps - txf_plume_time(level->plumes[i]);
        if (steps > 0 && txf_plume_has_begun(level->plumes[i]))
            return txf_transport_update(&level->transport, steps, error);
    }
    return true;
}

static bool step_scalars(txf_solver *finest, const txf_solver *end, txf_error *error) {
    int count = finest->scalar_count;
    for (txf_solver *level = finest; level != end; level = level->coarser)
        if (!update_transport(level, error)) return false;
    for (int i = 0; i < count; i++)
        if (!step_scalar(finest, end, i, error)) return false;
    for (txf_solver *level = finest; level != end && level->buoyancy; level = level->coarser)
        if (!txf_buoyancy_update(level->buoyancy, error)) return false;
    return true;
}

// With `only_first`, a level that has a sample takes no other.
static bool sample_means(txf_solver *level, const txf_solver *end, bool only_first, txf_error *error) {
    for (txf_solver *finer = NULL; level != end; finer = level, level = level->coarser)
        if (txf_setup_means_are_due(level->subdomain.setup, level->flow->steps) &&
            !(only_first && level->means->samples) &&
            !((!finer || txf_nested_flow_restrict_all(finer->nested_flow, error)) &&
              txf_means_sample(level->means, level->statistics, error)))
            return false;
    return true;
}

// Whether nothing but the next step reads the flow after a step. The answer is the same on every rank.
static bool is_unobserved(const txf_solver *solver, int64_t step) {
    const txf_setup *setup = solver->subdomain.setup;
    return !(solver->coarser && step % 2 == 0) &&
           !(solver->scalar_count && step % setup->plume_stride == 0) &&
           !(solver->means && txf_setup_means_are_due(setup, step)) &&
           !(solver->probes && txf_setup_is_due(setup, step, setup->probe_stride)) &&
           !(solver->forces && txf_setup_is_due(setup, step, setup->force_stride)) &&
           step % TXF_CHECK_EVERY != 0 && step % TXF_MIXING_STRIDE != 0;
}

bool txf_solver_advance(txf_solver *solver, int64_t limit, txf_error *error) {
    const txf_setup *setup = solver->subdomain.setup;
    int64_t next = solver->flow->steps + 1;
    bool twice = next < limit && is_unobserved(solver, next);
    if (!step_flows(solver, twice, error) || !correct_mass(solver, error)) return false;
    int64_t step = solver->flow->steps;
    if (solver->scalar_count && step % setup->plume_stride == 0 &&
        !step_scalars(solver, first_not_due(solver, setup->plume_stride), error))
        return false;
    if (solver->means && !sample_means(solver, first_not_due(solver, 1), false, error)) return false;
    if (solver->probes && txf_setup_is_due(setup, step, setup->probe_stride) &&
        !txf_probes_sample(solver->probes, error))
        return false;
    if (solver->forces && txf_setup_is_due(setup, step, setup->force_stride) &&
        !txf_forces_sample(solver->forces, error))
        return false;
    return (step % TXF_CHECK_EVERY != 0 && !txf_probes_are_full(solver->probes)) ||
           txf_solver_check(solver, error);
}

bool txf_solver_finish(txf_solver *solver, txf_error *error) {
    return step_scalars(solver, NULL, error) &&
           (!solver->probes || txf_probes_sample(solver->probes, error)) &&
           (!solver->forces || txf_forces_sample(solver->forces, error)) && txf_solver_check(solver, error);
}

// ---- Checkpoints

bool txf_solver_get_counters(txf_solver *solver, txf_solver_counters *counters, txf_error *error) {
    *counters = (txf_solver_counters){.steps = solver->flow->steps};
    for (int i = 0; solver; solver = solver->coarser, i++) {
        counters->mean_samples[i] = solver->means ? solver->means->samples : 0;
        counters->first_batch[i] = solver->means ? solver->means->first_batch : 1;
        double volume = txf_solver_cell_volume(solver);
        for (int scalar = 0; scalar < solver->scalar_count; scalar++) {
            txf_plume_history own, *all = &counters->plumes[scalar];
            if (!txf_plume_history_of(solver->plumes[scalar], &own, error)) return false;
            *all = i == 0 ? own
                          : (txf_plume_history){all->time, all->begun, all->released + volume * own.released,
                                                all->left + volume * own.left};
        }
    }
    return true;
}

void txf_solver_set_counters(txf_solver *solver, const txf_solver_counters *counters) {
    for (int i = 0; solver && solver->means; solver = solver->coarser, i++) {
        solver->means->samples = counters->mean_samples[i];
        solver->means->first_batch = counters->first_batch[i];
    }
}

bool txf_solver_restart(txf_solver *solver, const txf_solver_counters *counters, txf_error *error) {
    bool has_means = solver->means;
    for (txf_solver *level = solver; level; level = level->coarser) {
        const txf_setup *setup = level->subdomain.setup;
        int64_t steps = counters->steps >> setup->level.number;
        if (!txf_flow_restart(level->flow, steps, error)) return false;
        for (int i = 0; i < level->scalar_count; i++) {
            txf_plume_history history = counters->plumes[i]; // the finest level takes over the whole budget
            if (level != solver)
                history = (txf_plume_history){steps - steps % setup->plume_stride, .begun = history.begun};
            if (!txf_plume_restart(level->plumes[i], &history, error)) return false;
        }
    }
    return !has_means || sample_means(solver, first_not_due(solver, 1), true, error); // they may start now
}
