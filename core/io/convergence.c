#include "core/io/convergence.h"

#include <stdlib.h>

#include "core/case/time_scales.h"

// Shares of the mean. A plume is far more fitful than the wind.
static const double MOST_IN_SPEED = 0.05, MOST_IN_CONCENTRATION = 0.15, MOST_IN_ENERGY = 0.1;

// Of a release, what may still be in the domain at the end.
static const double MOST_LEFT_BEHIND = 0.05;

// The sum of the probes' standard errors over that of their means.
static double error_at_probes(const txf_case *c, const txf_reading *probes, txf_statistic mean,
                              txf_statistic error) {
    double errors = 0, means = 0;
    for (int i = 0; i < c->probe_count; i++) {
        errors += probes[i].statistics[error];
        means += probes[i].statistics[mean];
    }
    return errors / means;
}

// The kinetic energy at the end over its mean, less 1, in some slices. It needs no probes, and shows a flow
// that was still gathering speed.
static double energy_drift(const txf_solver *solver, txf_error *error) {
    enum { SLICES = 8 };
    const txf_subdomain *subdomain = txf_solver_subdomain(solver);
    double sums[2] = {0};
    int height = subdomain->setup->cells[2], stride = txf_divide_up(height, SLICES);
    for (int z = stride / 2; z < height; z += stride) {
        txf_box slice = txf_box_intersect(subdomain->block, txf_box_slab(subdomain->block, 2, z, z + 1));
        for (int mean = 0; mean < 2 && txf_box_cells(slice) && !error->status; mean++) {
            float *cells = txf_solver_read(solver, slice, mean, error);
            for (size_t i = 0; cells && i < txf_box_cells(slice); i++) {
                const float *cell = cells + i * (size_t)txf_read_channels(mean);
                Vector u =
                    vector(cell[OBSERVED_VELOCITY], cell[OBSERVED_VELOCITY + 1], cell[OBSERVED_VELOCITY + 2]);
                sums[mean] += (double)(0.5F * inner(u, u) + cell[OBSERVED_ENERGY]);
            }
            free(cells);
        }
    }
    subdomain->ranks->reduce(subdomain->ranks, TXF_SUM, sums, 2, error);
    return sums[0] / sums[1] - 1;
}

static void check_release(txf_summary *summary) {
    txf_case *c = summary->model->c;
    double left_behind = summary->budget.in_domain / summary->budget.released;
    if (txf_last_onset(c, c->duration, 1).crossed == 0 && txf_has_turbulent_inflow(c) &&
        left_behind > MOST_LEFT_BEHIND)
        txf_case_warn(c,
                      "%.0f%% of the release is still in the domain, so the dosage, peak and arrival time "
                      "are not final; try time: {duration: auto}",
                      100 * left_behind);
}

bool txf_check_convergence(txf_summary *summary, const txf_solver *solver, txf_error *error) {
    static const char REMEDY[] = "raise time.duration and go on with --resume";
    txf_case *c = summary->model->c;
    double *errors = summary->standard_errors;
    bool finite = txf_case_has_finite_release(c); // it has no steady mean to settle to
    if (finite) check_release(summary);
    if (summary->model->setup.mean_stride && !txf_solver_has_means(solver))
        txf_case_warn(c, "there are no means: the run ended at %g s, and time.average_from is %g s",
                      txf_model_time_at(summary->model, txf_solver_steps(solver)), c->average_from);
    if (!txf_solver_has_means(solver)) return true;

    errors[0] = fmax(errors[0], error_at_probes(c, summary->probes, TXF_MEAN_SPEED, TXF_SPEED_ERROR));
    errors[1] = finite ? (double)NAN
                       : fmax(errors[1], error_at_probes(c, summary->probes, TXF_MEAN_CONCENTRATION,
                                                         TXF_CONCENTRATION_ERROR));
    double drift = energy_drift(solver, error);
    if (fabs(drift) > MOST_IN_ENERGY)
        txf_case_warn(c,
                      "the means have not settled: the flow ends with %.0f%% %s kinetic energy than its "
                      "mean; run for longer, and raise time.average_from",
                      100 * fabs(drift), drift > 0 ? "more" : "less");
    else if (errors[0] > MOST_IN_SPEED)
        txf_case_warn(c, "the means have not settled: the speeds have standard errors of about %.0f%%; %s",
                      100 * errors[0], REMEDY);
    if (errors[1] > MOST_IN_CONCENTRATION)
        txf_case_warn(
            c, "the means have not settled: the concentrations have standard errors of about %.0f%%; %s",
            100 * errors[1], REMEDY);
    return error->status == TXF_OK;
}
