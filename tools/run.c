#include "tools/run.h"

#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/host.h"
#include "core/output/folder.h"
#include "core/output/output.h"
#include "core/output/reading.h"
#include "core/output/report.h"
#include "core/output/settling.h"
#include "core/output/vtk.h"
#include "core/scene/steering.h"
#include "tools/insight.h"
#include "tools/live/live.h"
#include "tools/progress.h"
#include "tools/showing.h"
#include "tools/watch.h"

typedef struct run {
    const txf_options *options;
    txf_plan plan;
    txf_solver *solver;
    txf_watch watch;
    const char *out;       // the run's folder
    txf_path staging;      // where the ranks write
    txf_run_folder folder; // only on rank 0
    txf_error unsaved;     // why the last checkpoint could not be written
    txf_live *live;        // or NULL
    txf_helm helm;
    int recorded_orders; // in the folder's case
    double next_record;  // on the host's clock

    txf_volume volume; // for the report
} run;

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
             txf_scene_time_at(scene, solver->flow->steps), place[0], place[1], place[2], floor(cell[0]),
             floor(cell[1]), floor(cell[2]), remedy);
}

static bool is_first_rank(const run *r) { return r->plan.crew.site.ranks->rank == 0; }

// A checkpoint that cannot be written stops nothing.
static bool save(run *r, txf_error *error) {
    txf_case *c = r->plan.scene->c;
    if (!c->write_checkpoints) return true;
    if (!txf_solver_examine(r->solver, error)) return false;
    double began = txf_host_seconds();
    r->unsaved = (txf_error){0};
    if (txf_checkpoint_write(r->plan.scene, r->solver, r->staging.text, &r->unsaved) && is_first_rank(r))
        txf_run_folder_publish(&r->folder, &r->unsaved);
    txf_watch_note_save(&r->watch, txf_checkpoint_bytes(r->solver), began);
    if (!r->unsaved.status) r->helm.saved = r->solver->flow->steps;
    r->helm.save = false;
    return txf_site_agree(&r->solver->site, error);
}

static bool save_on_the_way(run *r, txf_error *error) {
    if (!save(r, error)) return false;
    if (r->unsaved.status)
        txf_case_warn(r->plan.scene->c, "the run goes on without a checkpoint at step %lld: %s",
                      (long long)r->solver->flow->steps, r->unsaved.message);
    txf_plan_show_warnings(&r->plan);
    return true;
}

static bool stage_case(run *r, txf_error *error) {
    return txf_tree_write(r->plan.scene->c->tree, txf_path_join(r->staging.text, "case.yaml").text, error);
}

// Orders from the page are written into the folder's case, but not so often that a long one slows the run.
static bool record_orders(run *r, txf_error *error) {
    enum { SHARE_OF_TIME = 20 };
    double began = txf_host_seconds();
    if (!is_first_rank(r) || r->recorded_orders == r->plan.scene->order_count || began < r->next_record)
        return true;
    bool ok = stage_case(r, error) && txf_run_folder_publish(&r->folder, error);
    r->recorded_orders = r->plan.scene->order_count;
    r->next_record = began + SHARE_OF_TIME * (txf_host_seconds() - began);
    return ok;
}

static bool write_moment(run *r, txf_error *error) {
    const txf_scene *scene = r->plan.scene;
    if (txf_solver_examine(r->solver, error) && txf_output_moment(scene, r->solver, r->staging.text, error) &&
        is_first_rank(r))
        txf_run_folder_publish_series(&r->folder, scene->setup.spin_up_steps, scene->dt, error);
    return txf_site_agree(&r->solver->site, error);
}

static bool steer(run *r, txf_error *error) {
    return txf_steering_obey(r->plan.scene, r->solver->flow->steps, error) &&
           txf_solver_open_faces(r->solver, error);
}

// Returns when the page lets the run go on. The time of a pause counts for no speed.
static bool heed_page(run *r, txf_progress *progress, txf_error *error) {
    enum { NAP = 5000 }; // microseconds
    txf_helm *helm = &r->helm;
    int64_t step = r->solver->flow->steps;
    if (r->watch.conferred_at != step && step < helm->hold_at) return true;
    for (double began = txf_host_seconds();;) {
        helm->celsius = r->watch.hottest;
        if (!txf_live_confer(r->live, helm, error) || (helm->save && !save_on_the_way(r, error)))
            return false;
        record_orders(r, &(txf_error){0}); // the case is written once more at the end
        if (step < helm->hold_at || step == helm->last || r->watch.stop) break;
        usleep(NAP);
        double now = txf_host_seconds();
        progress->began += now - began;
        r->watch.started += now - began;
        began = now;
        if (!txf_watch_confer(&r->watch, step, error)) return false;
    }
    progress->last = helm->last;
    return true;
}

static bool step_to_end(run *r, txf_error *error) {
    const txf_scene *scene = r->plan.scene;
    const int64_t *step = &r->solver->flow->steps, every = scene->checkpoint_stride;
    txf_summary *summary = &r->plan.summary;
    txf_progress progress =
        txf_progress_begin(*step, r->helm.last, (double)txf_box_cells(r->solver->site.domain.box), scene->dt);
    progress.zero = scene->setup.spin_up_steps;
    txf_watch_start(&r->watch, *step);
    bool ok = steer(r, error) && txf_site_agree(&r->solver->site, error);
    for (bool ends = *step >= r->helm.last; ok && !ends;) {
        r->watch.bytes_to_write = txf_checkpoint_bytes(r->solver) + txf_output_field_bytes(scene, r->solver);
        if (*step == progress.first) txf_trace_step(r->options, r->solver->site.device, 0);
        ok = txf_solver_step(r->solver, error);
        txf_trace_step(r->options, r->solver->site.device, *step - progress.first);
        ok = ok && steer(r, error) && txf_watch_look(&r->watch, *step, error) &&
             (!r->live || heed_page(r, &progress, error));
        if (ok && scene->series_stride && txf_setup_is_due(&scene->setup, *step, scene->series_stride))
            ok = write_moment(r, error);
        ends = *step == r->helm.last || r->watch.stop;
        if (ok && !ends && (every ? (*step - progress.zero) % every == 0 : r->watch.save_is_due))
            ok = save_on_the_way(r, error);
        progress.celsius = r->watch.hottest;
        txf_progress_update(&progress, *step);
    }
    ok = ok && txf_solver_examine(r->solver, error);
    summary->steps = *step;
    summary->seconds = txf_progress_end(&progress, *step);
    if (error->status == TXF_DIVERGED) explain_divergence(scene, r->solver, error);
    return ok;
}

static void warn_of_results(const txf_plan *plan, const txf_solver *solver) {
    txf_case *c = plan->scene->c;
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
    const txf_scene *scene = plan->scene;
    warn_of_results(plan, solver);
    summary->standard_errors[0] = summary->standard_errors[1] = NAN;
    if (solver->forces) txf_mean_force(scene, solver, summary->force);
    summary->probes = txf_read_at_probes(scene, solver, error);
    summary->settled = summary->probes && txf_solver_hash(solver, &summary->hash, error) &&
                       (!solver->plume || txf_plume_budget(solver->plume, &summary->budget, error));
    return summary->settled &&
           (solver->site.ranks->rank != 0 ||
            txf_output_probe_means(scene->c, summary->probes, folder, error)) &&
           txf_output_series(scene, solver, folder, error) &&
           txf_output_maps(scene, solver, folder, summary->standard_errors, error) &&
           txf_check_settled(summary, solver, error) && txf_output_fields(scene, solver, folder, error);
}

static const char *status_of(const txf_plan *plan, const txf_error *error) {
    switch (error->status) {
    case TXF_OK: return plan->summary.steps < plan->scene->steps ? "stopped" : "done";
    case TXF_DIVERGED: return "diverged";
    case TXF_INTERRUPTED: return "interrupted";
    default: return "failed";
    }
}

static bool open_folder(run *r, txf_error *error) {
    const txf_case *c = r->plan.scene->c;
    const struct {
        const char *name;
        bool written;
    } files[] = {{"case.yaml", true},
                 {"probes.csv", true},
                 {"probe_series.csv", true},
                 {"forces.csv", !txf_geometry_is_empty(&c->geometry)},
                 {"final.vtkhdf", c->write_fields},
                 {"mean.vtkhdf", c->write_fields},
                 {TXF_SERIES_INDEX, c->series_every > 0},
                 {TXF_VIEW_NAME, c->write_report},
                 {"report.html", c->write_report},
                 {TXF_CHECKPOINT_NAME, c->write_checkpoints}};
    json_t *names = json_array();
    for (int i = 0; i < TXF_COUNT(files); i++)
        if (files[i].written) json_array_append_new(names, json_string(files[i].name));
    txf_output_name_maps(c, names);
    txf_earlier_run earlier = r->options->resume      ? TXF_RESUME_RUN
                              : r->options->overwrite ? TXF_REPLACE_RUN
                                                      : TXF_KEEP_RUN;
    return txf_run_folder_open(&r->folder, r->out, earlier, &c->inputs, names, error);
}

static bool begin(run *r, txf_error *error) {
    const txf_site *site = &r->solver->site;
    txf_summary *summary = &r->plan.summary;
    summary->status = "running";
    summary->first_step = summary->steps = r->solver->flow->steps;
    r->recorded_orders = r->plan.scene->order_count;
    if (is_first_rank(r) &&
        txf_run_folder_begin(&r->folder, txf_summary_json(summary), r->options->resume ? summary->steps : -1,
                             error) &&
        stage_case(r, error))
        txf_run_folder_publish(&r->folder, error);
    if (txf_site_agree(site, error) && access(r->staging.text, W_OK) != 0)
        txf_error_set(
            error, TXF_BAD_INPUT,
            "cannot reach %s; all ranks write to it, so it must be on a file system that they share", r->out);
    return txf_site_agree(site, error);
}

// The results are safe in the folder before the picture is drawn, in case a driver crashes over that.
static bool publish_results(run *r, txf_error *error) {
    txf_plan *plan = &r->plan;
    txf_case *c = plan->scene->c;
    bool complete = !error->status;
    if (r->options->serve) stage_case(r, error);
    txf_run_folder_publish_series(&r->folder, plan->scene->setup.spin_up_steps, plan->scene->dt, error);
    plan->summary.status = status_of(plan, error);
    plan->summary.message = error->status ? error->message : NULL;
    if (txf_run_folder_end(&r->folder, txf_summary_json(&plan->summary), false, error) && c->write_report)
        txf_showing_write(plan, r->solver, &r->volume, &r->folder);
    if (r->folder.displaced.text[0])
        txf_case_warn(c, "%s/%s has that name because a file of yours has its usual one", r->out,
                      r->folder.displaced.text);
    txf_plan_show_warnings(plan);
    return txf_run_folder_end(&r->folder, txf_summary_json(&plan->summary), complete && !error->status,
                              error) &&
           !error->status;
}

static void show_outcome(const run *r) {
    const txf_summary *summary = &r->plan.summary;
    const double *errors = summary->standard_errors, taken = (double)(summary->steps - summary->first_step);
    if (errors[0] >= 0) printf("Errors    of the means, typically: %.1f%% of the speed", 100 * errors[0]);
    if (errors[0] >= 0)
        printf(errors[1] >= 0 ? ", and %.1f%% of the concentration\n" : "\n", 100 * errors[1]);
    printf("%.0f steps took %.1f s, %.4g ms each. The results are in %s\n", taken, summary->seconds,
           1e3 * summary->seconds / fmax(taken, 1), r->out);
}

// The summary is written whatever has happened.
static bool conclude(run *r, txf_error *error) {
    txf_plan *plan = &r->plan;
    txf_summary *summary = &plan->summary;
    if (txf_crew_muster(&plan->crew, error) && r->unsaved.status && is_first_rank(r))
        txf_error_set(error, TXF_FAILED, "the results are in %s, but there is no new checkpoint: %s", r->out,
                      r->unsaved.message);
    if (summary->steps < r->helm.last)
        txf_error_set(error, TXF_INTERRUPTED, "stopped by %s at step %lld; the results so far are in %s%s",
                      r->watch.stop, (long long)summary->steps, r->out,
                      plan->scene->c->write_checkpoints ? ", and --resume goes on" : "");
    txf_site_agree(&r->solver->site, error);
    if (error->status == TXF_DIVERGED) txf_output_series(plan->scene, r->solver, r->staging.text, error);
    if (is_first_rank(r) && publish_results(r, error)) show_outcome(r);
    return error->status == TXF_OK;
}

static bool draw_textures(const run *r, txf_error *error) {
    const txf_solver *solver = r->solver;
    return txf_trace_textures(r->options, solver->site.ranks, solver->flow->state, r->staging.text, error) &&
           txf_trace_textures(r->options, solver->site.ranks, txf_plume_concentration(solver->plume),
                              r->staging.text, error);
}

static bool simulate(run *r, txf_error *error) {
    const txf_options *options = r->options;
    txf_plan *plan = &r->plan;
    txf_plan_show(plan);
    r->solver = txf_solver_create(&plan->crew.site, error);
    if (!r->solver) return false;
    if (plan->checkpoint) {
        if (!txf_checkpoint_restore(plan->checkpoint, r->solver, error)) return false;
        txf_checkpoint_close(plan->checkpoint); // it is about to be replaced
        plan->checkpoint = NULL;
        printf("Resumed   at step %lld\n", (long long)r->solver->flow->steps);
    }
    txf_catch_signals();
    if (options->serve)
        r->live = txf_live_start(plan->scene, r->solver, (int)fmax((double)options->port, 0), error);
    if (!txf_site_agree(&r->solver->site, error) || !begin(r, error)) return false;
    bool ok = step_to_end(r, error);
    txf_live_end(r->live);
    r->live = NULL;
    // The checkpoint comes first: after a signal there may be time for nothing else, and there is none to
    // draw.
    if (ok && save(r, error) && txf_solver_settle(r->solver, error) &&
        write_results(plan, r->solver, r->staging.text, error) && draw_textures(r, error) &&
        plan->scene->c->write_report && !r->watch.stop)
        r->volume = txf_showing_gather(plan, r->solver);
    return conclude(r, error);
}

bool txf_run_case(const txf_invocation *invocation, const txf_options *options, txf_sequel *sequel,
                  void *context, txf_error *error) {
    txf_path named = txf_run_folder_for(options->argument);
    run r = {.options = options,
             .out = options->out ? options->out : named.text,
             .helm = {.hold_at = INT64_MAX, .saved = -1}};
    txf_plan *plan = &r.plan;
    r.staging = txf_staging_path(r.out);
    r.watch =
        (txf_watch){.site = &plan->crew.site, .began = invocation->began, .wall_time = options->wall_time};

    if (options->resume) plan->checkpoint = txf_checkpoint_open(r.out, error);
    if (!error->status && txf_plan_make(plan, invocation, options, error)) {
        r.helm.last =
            options->steps >= 0 && options->steps < plan->scene->steps ? options->steps : plan->scene->steps;
        if (plan->crew.idle)
            txf_catch_signals();
        else if ((invocation->world->rank != 0 || open_folder(&r, error)) &&
                 txf_site_agree(&plan->crew.site, error) && simulate(&r, error) && sequel)
            sequel(context, plan, r.solver, error);
    }
    txf_run_folder_close(&r.folder);
    free(r.volume.points);
    txf_live_end(r.live);
    txf_solver_destroy(r.solver);
    return txf_plan_end(plan, error);
}

static bool rehearse(const void *subject, txf_device *device, txf_error *error) {
    const txf_options *options = subject;
    txf_scene *scene = txf_scene_create(txf_case_load(options->argument, options->settings, error), error);
    if (!scene) return false;
    txf_storage usual = txf_device_runs_tiles(device) && !scene->setup.bgk ? TXF_MOMENTS : TXF_POPULATIONS;
    txf_site site = txf_site_make(&scene->setup, &txf_single_rank, device,
                                  options->storage >= 0 ? (txf_storage)options->storage : usual);
    if (options->precision >= 0) site.precision = (txf_format)options->precision;
    txf_solver_destroy(txf_solver_create(&site, error));
    txf_scene_destroy(scene);
    return error->status == TXF_OK;
}

bool txf_run(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "CASE", "Simulate a case. The results go to a folder, by default one named after the case.",
        TXF_OUT | TXF_OVERWRITE | TXF_RESUME | TXF_SET | TXF_STEPS | TXF_WALL_TIME | TXF_SERVE | TXF_INSIGHT |
            TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (options.show_source) return txf_show_source(&options, rehearse, &options, error);
    return txf_run_case(invocation, &options, NULL, NULL, error);
}
