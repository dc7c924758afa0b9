#include "core/flow/solver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/flow/kinds.h"

double txf_solver_bytes(const txf_site *site) {
    return txf_flow_bytes(site) + (site->setup->plume_stride ? txf_plume_bytes(site) : 0) +
           (site->setup->mean_stride ? txf_means_bytes(site) : 0) + txf_records_bytes(site) +
           (site->setup->probe_count ? txf_probes_bytes(site) : 0);
}

txf_solver *txf_solver_create(const txf_site *site, txf_error *error) {
    txf_solver *solver = txf_allocate(1, sizeof *solver, error);
    if (!solver) return NULL;
    const txf_setup *setup = site->setup;
    solver->site = *site;
    for (int side = 0; side < 2; side++) solver->slips[side] = setup->faces[1][side].kind == TXF_SLIP;
    const txf_flow *flow = solver->flow = txf_flow_create(&solver->site, error);
    if (!error->status) solver->health = txf_health_create(flow, error);
    if (!error->status && setup->plume_stride) solver->plume = txf_plume_create(flow, error);
    if (!error->status && setup->mean_stride) solver->means = txf_means_create(flow, solver->plume, error);
    if (!error->status && solver->plume)
        solver->records = txf_records_create(&solver->site, solver->plume,
                                             solver->means ? solver->means->field : NULL, error);
    if (!error->status && setup->probe_count) solver->probes = txf_probes_create(flow, solver->plume, error);
    if (!error->status && setup->force_stride) solver->forces = txf_forces_create(flow, error);
    if (txf_site_agree(site, error)) return solver;
    txf_solver_destroy(solver);
    return NULL;
}

void txf_solver_destroy(txf_solver *solver) {
    if (!solver) return;
    txf_forces_destroy(solver->forces);
    txf_probes_destroy(solver->probes);
    txf_records_destroy(solver->records);
    txf_means_destroy(solver->means);
    txf_plume_destroy(solver->plume);
    txf_health_destroy(solver->health);
    txf_flow_destroy(solver->flow);
    free(solver);
}

bool txf_solver_open_faces(txf_solver *solver, txf_error *error) {
    for (int side = 0; side < 2; side++) {
        if (!solver->slips[side] || solver->site.setup->faces[1][side].kind == TXF_SLIP) continue;
        solver->slips[side] = false;
        if (!txf_kinds_open(&solver->site, solver->flow->kinds, 1, side, error) ||
            (solver->plume && !txf_plume_open(solver->plume, 1, side, error)))
            return false;
    }
    return true;
}

bool txf_solver_examine(txf_solver *solver, txf_error *error) {
    if (!txf_health_examine(solver->health, &solver->diagnosis, error)) return false;
    if (solver->diagnosis.diverged > 0)
        return txf_fail(error, TXF_DIVERGED, "the flow diverged by step %" PRId64, solver->flow->steps);
    return (!solver->plume || txf_plume_drain(solver->plume, error)) &&
           (!solver->probes || txf_probes_drain(solver->probes, error)) &&
           (!solver->forces || txf_forces_drain(solver->forces, error));
}

static bool step_plume(txf_solver *solver, txf_error *error) {
    int64_t from = txf_plume_time(solver->plume);
    return txf_plume_catch_up(solver->plume, error) &&
           txf_records_expose(solver->records, from, solver->flow->steps, error);
}

bool txf_solver_step(txf_solver *solver, txf_error *error) {
    const txf_setup *setup = solver->site.setup;
    if (!txf_flow_step(solver->flow, error)) return false;
    int64_t step = solver->flow->steps;
    if (solver->plume && step % setup->plume_stride == 0 && !step_plume(solver, error)) return false;
    if (solver->means && !txf_means_sample_if_due(solver->means, solver->records, error)) return false;
    if (solver->probes && txf_setup_is_due(setup, step, setup->probe_stride) &&
        !txf_probes_sample(solver->probes, error))
        return false;
    if (solver->forces && txf_setup_is_due(setup, step, setup->force_stride) &&
        !txf_forces_sample(solver->forces, error))
        return false;
    return (step % TXF_CHECK_EVERY != 0 && !txf_probes_are_full(solver->probes)) ||
           txf_solver_examine(solver, error);
}

bool txf_solver_settle(txf_solver *solver, txf_error *error) {
    return (!solver->plume || step_plume(solver, error)) &&

           (!solver->probes || txf_probes_sample(solver->probes, error)) &&
           (!solver->forces || txf_forces_sample(solver->forces, error)) && txf_solver_examine(solver, error);
}

bool txf_solver_read(const txf_solver *solver, txf_box box, float *seen, txf_error *error) {
    if (!txf_flow_read(solver->flow, box, MEAN_CHANNELS, seen, error)) return false;
    float *c = solver->plume ? txf_field_fetch(txf_plume_concentration(solver->plume), box, error) : NULL;
    for (size_t i = 0, cells = txf_box_cells(box); i < cells; i++, seen += MEAN_CHANNELS) {
        Vector u = vector(seen[SEEN_VELOCITY], seen[SEEN_VELOCITY + 1], seen[SEEN_VELOCITY + 2]);
        seen[SEEN_CONCENTRATION] = c ? c[i] : 0;
        seen[SEEN_SPEED] = sqrtf(inner(u, u));
        seen[SEEN_ENERGY] = 0;
    }
    free(c);
    return error->status == TXF_OK;
}

// Copies the first `count` channels of a field, if there is one, to the SEEN_ channels from `first`.
static bool read_into(txf_field *field, txf_box box, int first, int count, float *seen, txf_error *error) {
    float *values = field ? txf_field_fetch(field, box, error) : NULL;
    size_t channels = values ? (size_t)txf_field_layout(field)->channels : 0, cells = txf_box_cells(box);
#pragma omp parallel for if (cells >= 1 << 15)
    for (size_t cell = 0; cell < cells; cell++)
        for (size_t i = 0; i < (size_t)count; i++)
            seen[cell * SEEN_CHANNELS + (size_t)first + i] = values ? values[cell * channels + i] : 0;
    free(values);
    return error->status == TXF_OK;
}

static bool read_errors(const txf_means *means, txf_box box, float *seen, txf_error *error) {
    float *batches = txf_field_fetch(means->batches, box, error),
          factor = (float)txf_means_error_factor(means);
    size_t channels = (size_t)txf_field_layout(means->batches)->channels;
    for (size_t cell = 0, cells = txf_box_cells(box); batches && cell < cells;
         cell++, seen += SEEN_CHANNELS) {
        seen[SEEN_SPEED_ERROR] = sqrtf(factor * batches[cell * channels + 1]);
        seen[SEEN_CONCENTRATION_ERROR] = sqrtf(factor * (means->plume ? batches[cell * channels + 3] : 0));
    }
    free(batches);
    return error->status == TXF_OK;
}

bool txf_solver_read_statistics(const txf_solver *solver, txf_box box, float *seen, txf_error *error) {
    bool ok = read_into(solver->means->field, box, 0, MEAN_CHANNELS, seen, error) &&
              read_errors(solver->means, box, seen, error);
    for (int i = 0; ok && i < TXF_RECORDS; i++)
        ok = read_into(solver->records ? solver->records->fields[i] : NULL, box, SEEN_VARIANCE + i, 1, seen,
                       error);
    for (size_t cell = 0; !txf_means_exist(solver->means) && cell < txf_box_cells(box); cell++)
        for (size_t i = 0; i <= SEEN_VARIANCE; i++) seen[cell * SEEN_CHANNELS + i] = NAN;
    return ok;
}

// Adds a field's own cells to the hash, numbering its channels from `first`.
static bool hash_field(const txf_site *site, txf_field *field, int first, uint64_t *hash, txf_error *error) {
    TXF_EACH_SLAB(slab, site->block) {
        float *values = txf_field_fetch(field, slab, error);
        if (!values) return false;
        *hash += txf_hash_cells(site->domain.box, slab, first, txf_field_layout(field)->channels, values);
        free(values);
    }
    return true;
}

bool txf_solver_hash(const txf_solver *solver, uint64_t *hash, txf_error *error) {
    const txf_site *site = &solver->site;
    *hash = 0;
    return hash_field(site, solver->flow->state, 0, hash, error) &&
           (!solver->plume ||
            hash_field(site, txf_plume_concentration(solver->plume), TXF_MAX_CHANNELS, hash, error)) &&
           site->ranks->reduce(site->ranks, TXF_INTEGER_SUM, hash, 1, error);
}
