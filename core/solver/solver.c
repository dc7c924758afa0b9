#include "core/solver/solver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/solver/cell_flags.h"
#include "core/solver/solver_parts.h"

double txf_solver_bytes(const txf_subdomain *sub) {
    return txf_flow_bytes(sub) + (sub->setup->plume_stride ? txf_plume_bytes(sub) : 0) +
           (sub->setup->mean_stride ? txf_means_bytes(sub) : 0) + txf_statistic_fields_bytes(sub) +
           (sub->setup->probe_count ? txf_probes_bytes(sub) : 0);
}

txf_solver *txf_solver_create(const txf_subdomain *sub, txf_error *error) {
    txf_solver *solver = txf_allocate(1, sizeof *solver, error);
    if (!solver) return NULL;
    const txf_setup *setup = sub->setup;
    solver->subdomain = *sub;
    for (int side = 0; side < 2; side++) solver->is_slip[side] = setup->boundaries[1][side].kind == TXF_SLIP;
    txf_flow *flow = solver->flow = txf_flow_create(&solver->subdomain, &solver->registry, error);
    solver->stability = txf_stability_create(flow, error);
    if (setup->plume_stride) solver->plume = txf_plume_create(flow, error);
    if (setup->mean_stride) solver->means = txf_means_create(flow, error);
    txf_statistic_fields_create(&solver->statistics, flow, solver->means ? &solver->means->samples : NULL,
                                error);
    if (setup->probe_count) solver->probes = txf_probes_create(flow, error);
    if (setup->force_stride) solver->forces = txf_forces_create(flow, error);
    if (txf_subdomain_agree(sub, error)) return solver;
    txf_solver_destroy(solver);
    return NULL;
}

void txf_solver_destroy(txf_solver *solver) {
    if (!solver) return;
    txf_registry_clear(&solver->registry);
    free(solver);
}

bool txf_solver_update_boundaries(txf_solver *solver, txf_error *error) {
    for (int side = 0; side < 2; side++) {
        if (!solver->is_slip[side] || solver->subdomain.setup->boundaries[1][side].kind == TXF_SLIP) continue;
        solver->is_slip[side] = false;
        if (!txf_flags_open(&solver->subdomain, solver->flow->flags, 1, side, error) ||
            (solver->plume && !txf_plume_open(solver->plume, 1, side, error)))
            return false;
    }
    return true;
}

bool txf_solver_check(txf_solver *solver, txf_error *error) {
    if (!txf_stability_check(solver->stability, &solver->report, error)) return false;
    if (solver->report.diverged > 0)
        return txf_fail(error, TXF_DIVERGED, "the flow diverged by step %" PRId64, solver->flow->steps);
    return (!solver->plume || txf_plume_flush(solver->plume, error)) &&
           (!solver->probes || txf_probes_flush(solver->probes, error)) &&
           (!solver->forces || txf_forces_flush(solver->forces, error));
}

static bool step_plume(txf_solver *solver, txf_error *error) {
    int64_t from = txf_plume_time(solver->plume);
    return txf_plume_step(solver->plume, error) &&
           txf_statistic_fields_step(&solver->statistics, from, solver->flow->steps, error);
}

bool txf_solver_step(txf_solver *solver, txf_error *error) {
    const txf_setup *setup = solver->subdomain.setup;
    if (!txf_flow_step(solver->flow, error)) return false;
    int64_t step = solver->flow->steps;
    if (solver->plume && step % setup->plume_stride == 0 && !step_plume(solver, error)) return false;
    if (solver->means && !txf_means_sample_if_due(solver->means, &solver->statistics, error)) return false;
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
    return (!solver->plume || step_plume(solver, error)) &&
           (!solver->probes || txf_probes_sample(solver->probes, error)) &&
           (!solver->forces || txf_forces_sample(solver->forces, error)) && txf_solver_check(solver, error);
}

// ---- Checkpoints

bool txf_solver_get_counters(txf_solver *solver, txf_solver_counters *counters, txf_error *error) {
    const txf_means *means = solver->means;
    *counters = (txf_solver_counters){solver->flow->steps, .mean_samples = means ? means->samples : 0,
                                      .first_batch = means ? means->first_batch : 1};
    return !solver->plume || txf_plume_history_of(solver->plume, &counters->plume, error);
}

void txf_solver_set_counters(txf_solver *solver, const txf_solver_counters *counters) {
    if (!solver->means) return;
    solver->means->samples = counters->mean_samples;
    solver->means->first_batch = counters->first_batch;
}

bool txf_solver_restart(txf_solver *solver, const txf_solver_counters *counters, txf_error *error) {
    return txf_flow_restart(solver->flow, counters->steps, error) &&
           (!solver->plume || txf_plume_restart(solver->plume, &counters->plume, error)) &&
           (!solver->means || counters->mean_samples ||
            txf_means_sample_if_due(solver->means, &solver->statistics, error)); // they may start now
}
