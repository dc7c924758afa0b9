#include <signal.h>
#include <string.h>

#include "core/base/file.h"
#include "core/output/folder.h"
#include "core/output/output.h"
#include "tools/plan.h"
#include "tools/progress.h"

static volatile sig_atomic_t interrupted;

static void interrupt(int number) { interrupted = 1; }

// The first signal ends the run with its results written. A second ends the program.
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

// The case file's name without its ending, in the current folder.
static txf_path default_folder(const char *case_path) {
    const char *slash = strrchr(case_path, '/'), *name = slash ? slash + 1 : case_path,
               *dot = strrchr(name, '.');
    txf_path folder;
    if (dot && dot != name)
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(dot - name), name);
    else
        snprintf(folder.text, sizeof folder.text, "%s.out", name);
    return folder;
}

static void explain_divergence(const txf_scene *scene, const txf_solver *solver, txf_error *error) {
    const txf_case *c = scene->c;
    const double *cell = solver->diagnosis.place;
    double place[3];
    txf_frame_to_world(&c->frame, cell, place);
    const char *remedy =
        c->bgk ? "Use fluid.collision: regularized, or a smaller cell"
        : c->smagorinsky == 0
            ? "At this Reynolds number, use fluid.turbulence: smagorinsky, or a smaller cell"
            : "Leave more room between the solids and the faces, or raise fluid.turbulence.smagorinsky";
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used,
             " (%.6g s), around (%.4g, %.4g, %.4g) m, which is cell (%.0f, %.0f, %.0f). %s",
             (double)solver->flow->steps * scene->dt, place[0], place[1], place[2], floor(cell[0]),
             floor(cell[1]), floor(cell[2]), remedy);
}

static bool step_to(txf_plan *plan, txf_solver *solver, int64_t last, txf_error *error) {
    txf_progress progress =
        txf_progress_begin(last, (double)txf_box_cells(plan->site.domain.box), plan->scene->dt);
    bool ok = true;
    while (ok && solver->flow->steps < last && !interrupted) {
        ok = txf_solver_step(solver, error);
        txf_progress_update(&progress, solver->flow->steps);
    }
    ok = ok && txf_solver_settle(solver, error);
    plan->summary.steps = solver->flow->steps;
    plan->summary.seconds = txf_progress_end(&progress, solver->flow->steps);
    if (error->status == TXF_DIVERGED) explain_divergence(plan->scene, solver, error);
    return ok;
}

static void warn_of_results(const txf_plan *plan, const txf_solver *solver) {
    txf_case *c = plan->scene->c;
    if (solver->means && solver->means->samples < 2)
        txf_case_warn(
            c, "the means are of a single instant: the run ended at %g s, and time.average_from is %g s",
            (double)solver->flow->steps * plan->scene->dt, c->average_from);
    double mach = solver->diagnosis.fastest / (double)SOUND_SPEED;
    if (mach > 0.4)
        txf_case_warn(c,
                      "the flow reached %.3g m/s, which is Mach %.2f on the lattice, so compressibility "
                      "spoils the result there; are the solids "
                      "blocking the domain?",
                      solver->diagnosis.fastest * plan->scene->speed_unit, mach);
}

// The small files come first, since they may still fit on a disk that the fields fill.
static bool write_results(txf_plan *plan, txf_solver *solver, const char *folder, txf_error *error) {
    txf_summary *summary = &plan->summary;
    warn_of_results(plan, solver);
    summary->settled = txf_solver_hash(solver, &summary->hash, error) &&
                       (!solver->plume || txf_plume_budget(solver->plume, &summary->budget, error));
    return summary->settled && txf_output_probe_means(plan->scene, solver, folder, error) &&
           txf_output_probe_series(plan->scene, solver, folder, error) &&
           txf_output_maps(plan->scene, solver, folder, error) &&
           txf_output_fields(plan->scene, solver, folder, error);
}

static const char *status_of(const txf_plan *plan, const txf_error *error) {
    switch (error->status) {
    case TXF_OK: return plan->summary.steps < plan->scene->steps ? "stopped" : "done";
    case TXF_DIVERGED: return "diverged";
    case TXF_INTERRUPTED: return "interrupted";
    default: return "failed";
    }
}

static bool simulate(txf_plan *plan, txf_solver *solver, int64_t last, const char *folder, txf_error *error) {
    txf_summary *summary = &plan->summary;
    summary->status = "running";
    if (!txf_run_folder_clear(folder, error) || !txf_summary_write(summary, folder, error)) return false;
    catch_signals();
    bool ok = txf_tree_write(plan->scene->c->tree, txf_path_join(folder, "case.yaml").text, error) &&
              step_to(plan, solver, last, error) && write_results(plan, solver, folder, error);
    if (error->status == TXF_DIVERGED) txf_output_probe_series(plan->scene, solver, folder, error);
    if (ok && summary->steps < last)
        txf_error_set(error, TXF_INTERRUPTED, "interrupted at step %lld; the results so far are in %s",
                      (long long)summary->steps, folder);

    txf_plan_show_warnings(plan);
    summary->status = status_of(plan, error);
    summary->message = error->status ? error->message : NULL;
    if (!txf_summary_write(summary, folder, error) || error->status) return false;
    printf("%lld steps took %.1f s, %.4g ms each. The results are in %s\n", (long long)summary->steps,
           summary->seconds, 1e3 * summary->seconds / fmax((double)summary->steps, 1), folder);
    return true;
}

bool txf_run(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "CASE", "Simulate a case. The results go to a folder, by default one named after the case.",
        TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_STEPS | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_path named = default_folder(options.argument);
    const char *folder = options.out ? options.out : named.text;

    txf_plan plan = {0};
    bool ok = txf_plan_make(&plan, invocation, &options, error) &&
              txf_run_folder_check(folder, options.overwrite, error);
    if (ok) {
        txf_plan_show(&plan);
        int64_t last =
            options.steps >= 0 && options.steps < plan.scene->steps ? options.steps : plan.scene->steps;
        txf_solver *solver = txf_solver_create(&plan.site, error);
        ok = solver && simulate(&plan, solver, last, folder, error);
        txf_solver_destroy(solver);
    }
    txf_plan_free(&plan);
    return ok;
}
