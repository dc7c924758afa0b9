#include "core/output/settling.h"

#include <stdlib.h>

// The halves of an average differ by about twice the error of the whole. A plume is far more fitful than the
// wind.
static const double MOST_IN_VELOCITY = 0.1, MOST_IN_CONCENTRATION = 0.4, MOST_IN_ENERGY = 0.1;

// The RMS over the probes of the difference between the halves of the average, beside that of the mean. NaN
// if there is nothing to compare.
static double halves_differ(const txf_solver *solver, size_t first, size_t channels) {
    const txf_series *series = txf_probes_series(solver->probes);
    int64_t from = solver->site.setup->mean_from, middle = (from + solver->flow->steps) / 2;
    double differences = 0, means = 0;
    for (size_t probe = first; series && probe < series->width; probe += SAMPLE_CHANNELS)
        for (size_t column = probe; column < probe + channels; column++) {
            double early = txf_series_mean(series, column, from, middle),
                   late = txf_series_mean(series, column, middle, INT64_MAX);
            differences += (late - early) * (late - early);
            means += 0.25 * (late + early) * (late + early);
        }
    return sqrt(differences / means);
}

// The kinetic energy at the end over its mean, less 1, in some slices. It needs no probes, and shows a flow
// that was still gathering speed.
static double energy_drift(const txf_solver *solver, txf_error *error) {
    enum { SLICES = 8 };
    const txf_site *site = &solver->site;
    double sums[2] = {0};
    int height = site->setup->cells[2], stride = txf_divide_up(height, SLICES);
    float *seen =
        txf_allocate(txf_box_cells(txf_box_slab(site->block, 2, 0, 1)) * MEAN_CHANNELS, sizeof *seen, error);
    for (int z = stride / 2; seen && z < height; z += stride) {
        txf_box slice = txf_box_intersect(site->block, txf_box_slab(site->block, 2, z, z + 1));
        for (int mean = 0; mean < 2 && txf_box_cells(slice); mean++) {
            if (!(mean ? txf_field_read(solver->means->field, slice, seen, error)
                       : txf_solver_read(solver, slice, seen, error)))
                break;
            for (const float *cell = seen; cell < seen + txf_box_cells(slice) * MEAN_CHANNELS;
                 cell += MEAN_CHANNELS) {
                Vector u = vector(cell[SEEN_VELOCITY], cell[SEEN_VELOCITY + 1], cell[SEEN_VELOCITY + 2]);
                sums[mean] += (double)(0.5F * inner(u, u) + cell[SEEN_ENERGY]);
            }
        }
    }
    free(seen);
    site->ranks->reduce(site->ranks, TXF_SUM, sums, 2, error);
    return sums[0] / sums[1] - 1;
}

// A puff, or a source that stops, has no steady mean to settle to.
static bool releases_steadily(const txf_case *c, double now) {
    for (int i = 0; i < c->source_count; i++)
        if (c->sources[i].puff > 0 || c->sources[i].end < now) return false;
    return true;
}

bool txf_check_settled(const txf_scene *scene, const txf_solver *solver, txf_error *error) {
    static const char REMEDY[] = "run for longer, or raise time.average_from";
    txf_case *c = scene->c;
    double now = (double)solver->flow->steps * scene->dt;
    if (!solver->means) return true;
    if (solver->means->samples < 2) {
        txf_case_warn(
            c, "the means are of a single instant: the run ended at %g s, and time.average_from is %g s", now,
            c->average_from);
        return true;
    }
    double drift = energy_drift(solver, error), velocity = halves_differ(solver, SEEN_VELOCITY, 3),
           concentration = halves_differ(solver, SEEN_CONCENTRATION, 1);
    if (fabs(drift) > MOST_IN_ENERGY)
        txf_case_warn(
            c, "the means have not settled: the flow ends with %.0f%% %s kinetic energy than its mean; %s",
            100 * fabs(drift), drift > 0 ? "more" : "less", REMEDY);
    else if (velocity > MOST_IN_VELOCITY)
        txf_case_warn(c,
                      "the means have not settled: the velocities at the probes differ by %.0f%% between the "
                      "halves of the average; %s",
                      100 * velocity, REMEDY);
    if (concentration > MOST_IN_CONCENTRATION && releases_steadily(c, now))
        txf_case_warn(c,
                      "the means have not settled: the concentrations at the probes differ by %.0f%% between "
                      "the halves of the average; %s",
                      100 * concentration, REMEDY);
    return error->status == TXF_OK;
}
