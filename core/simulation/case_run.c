#include "core/simulation/case_run.h"

#include <unistd.h>

#include "core/base/host.h"
#include "core/io/fields.h"
#include "core/io/tables.h"
#include "core/simulation/show.h"

typedef struct case_run {
    txf_run run;
    txf_simulation *simulation;
    const txf_viewer *viewer;
    txf_draw_view *draw;
    txf_volume volume;    // for the report's picture
    txf_error save_error; // why the last checkpoint could not be written
    int recorded_events;  // steering events in the folder's case.yaml
    double next_record;   // when that may next be written, on the host's clock
} case_run;

static bool is_root(const case_run *r) { return r->run.ranks->rank == 0; }

static bool publish_case(case_run *r, txf_error *error) {
    r->recorded_events = r->simulation->model->event_count;
    return txf_tree_write(r->simulation->model->c->tree, txf_path_join(r->run.staging.text, "case.yaml").text,
                          error) &&
           txf_run_folder_publish(&r->run.folder, error);
}

// Failing to write a checkpoint does not stop the run.
static bool write_checkpoint(case_run *r, txf_error *error) {
    txf_simulation *s = r->simulation;
    if (!s->model->c->write_checkpoints) return true;
    if (!txf_solver_check(s->solver, error)) return false;
    double began = txf_host_seconds();
    r->save_error = (txf_error){0};
    if (txf_checkpoint_write(s->model, s->solver, r->run.staging.text, &r->save_error) && is_root(r))
        txf_run_folder_publish(&r->run.folder, &r->save_error);
    txf_monitor_note_save(&r->run.monitor, txf_checkpoint_bytes(s->solver), began);
    if (!r->save_error.status) r->run.control.saved = s->steps;
    r->run.control.save = false;
    return r->run.ranks->agree(r->run.ranks, error);
}

// ---- The loop's hooks

static bool step(void *self, int64_t limit, txf_error *error) {
    case_run *r = self;
    if (r->run.options->wall_time >= 0) r->run.monitor.bytes_to_write = txf_case_output_bytes(r->simulation);
    bool ok = txf_simulation_advance(r->simulation, limit, error);
    r->run.step = r->simulation->steps;
    return ok;
}

static bool check_stability(void *self, txf_error *error) {
    return txf_solver_check(((case_run *)self)->simulation->solver, error);
}

static bool write_fields(void *self, txf_path path, txf_error *error) {
    const txf_simulation *s = ((case_run *)self)->simulation;
    return check_stability(self, error) &&
           txf_case_fields_write(s->model, s->solver, false, s->model->c->series_stride, path, error);
}

static bool save(void *self, txf_error *error) {
    case_run *r = self;
    if (!write_checkpoint(r, error)) return false;
    if (r->save_error.status)
        txf_case_warn(r->simulation->model->c, "the run goes on without a checkpoint at step %lld: %s",
                      (long long)r->run.step, r->save_error.message);
    txf_simulation_show_warnings(r->simulation);
    return true;
}

// Saves the live page's steering events in the folder's case.yaml, at a limited rate so that a long case does
// not slow the run. Errors are ignored, since the case is written again at the end.
static void record_steering(case_run *r) {
    enum { WAIT_PER_WRITE = 20 };
    double began = txf_host_seconds();
    if (!is_root(r) || r->recorded_events == r->simulation->model->event_count || began < r->next_record)
        return;
    publish_case(r, &(txf_error){0});
    r->next_record = began + WAIT_PER_WRITE * (txf_host_seconds() - began);
}

static bool poll_viewer(void *self, txf_error *error) {
    case_run *r = self;
    txf_run_control *control = &r->run.control;
    if (!r->viewer->poll(r->viewer->self, control, error) || (control->save && !save(r, error))) return false;
    record_steering(r);
    return true;
}

// ---- Before and after the loop

static bool begin(case_run *r, txf_error *error) {
    txf_simulation *s = r->simulation;
    if (!s->is_quiet) txf_simulation_show(s);
    if (!txf_simulation_start(s, error)) return false;
    txf_simulation_show_exchange(s);
    if (r->run.options->resume && !s->is_quiet) printf("Resumed   at step %lld\n", (long long)s->steps);
    txf_catch_signals();
    if (r->viewer) r->viewer->start(r->viewer->self, s, error);
    s->summary.status = "running";
    s->summary.first_step = s->summary.steps = s->steps;
    if (r->run.ranks->agree(r->run.ranks, error) &&
        txf_run_begin(&r->run, s->steps, txf_summary_json(&s->summary), error) && is_root(r))
        publish_case(r, error);
    return r->run.ranks->agree(r->run.ranks, error);
}

// A first launch compiles all the kernels. The check does that before the steps are timed, and while another
// run of a batch is stepping.
static bool take_steps(case_run *r, txf_error *error) {
    const txf_batch *batch = r->run.options->batch;
    if (!check_stability(r, error)) return false;
    if (!batch) return txf_run_loop(&r->run, error);
    batch->set_stepping(batch->self, true);
    bool ok = txf_run_loop(&r->run, error);
    batch->set_stepping(batch->self, false);
    return ok;
}

// The checkpoint comes first: after a signal there may be time for nothing else. The 3D view is then skipped.
static void write_results(case_run *r, txf_error *error) {
    txf_simulation *s = r->simulation;
    const txf_registry *registry = txf_solver_registry(s->solver);
    if (write_checkpoint(r, error) && txf_case_write_results(s, r->run.staging.text, error) &&
        txf_run_draw_textures(&r->run, txf_registry_slot(registry, "flow"), error) &&
        txf_run_draw_textures(&r->run, txf_registry_slot(registry, "concentration"), error) &&
        s->model->c->write_report && !r->run.monitor.stop)
        r->volume = txf_case_gather_view(s);
    const txf_batch *batch = r->run.options->batch;
    if (batch && !error->status && r->run.step == s->model->steps)
        batch->write(batch->self, r->run.staging.text, error);
}

// The results are published before the 3D view is rendered, in case the driver crashes.
static bool publish_results(case_run *r, txf_error *error) {
    txf_simulation *s = r->simulation;
    txf_run_folder *folder = &r->run.folder;
    txf_case *c = s->model->c;
    bool complete = !error->status;
    if (r->viewer) publish_case(r, error);
    txf_run_folder_publish_series(folder, r->run.zero, r->run.dt, error);
    s->summary.status = txf_run_status(&r->run, s->model->steps, error);
    s->summary.message = error->status ? error->message : NULL;
    if (txf_run_folder_end(folder, txf_summary_json(&s->summary), false, error) && c->write_report)
        txf_case_write_report(s, &r->volume, r->draw, folder);
    if (folder->displaced.text[0])
        txf_case_warn(c, "%s/%s has that name because a file of yours has its usual one", r->run.options->out,
                      folder->displaced.text);
    txf_simulation_show_warnings(s);
    return txf_run_folder_end(folder, txf_summary_json(&s->summary), complete && !error->status, error) &&
           !error->status;
}

static void show_outcome(const txf_summary *summary, const char *out) {
    const double *errors = summary->standard_errors, taken = (double)(summary->steps - summary->first_step);
    if (errors[0] >= 0) printf("Errors    of the means, typically: %.1f%% of the speed", 100 * errors[0]);
    if (errors[0] >= 0)
        printf(errors[1] >= 0 ? ", and %.1f%% of the concentration\n" : "\n", 100 * errors[1]);
    printf("%.0f steps took %.1f s, %.4g ms each. The results are in %s\n", taken, summary->seconds,
           1e3 * summary->seconds / fmax(taken, 1), out);
}

// The summary is written whatever has happened.
static void finish(case_run *r, txf_error *error) {
    txf_simulation *s = r->simulation;
    const txf_run *run = &r->run;
    const char *out = run->options->out;
    if (txf_placement_read_sensors(&s->placement, error) && r->save_error.status && is_root(r))
        txf_error_set(error, TXF_FAILED, "the results are in %s, but there is no new checkpoint: %s", out,
                      r->save_error.message);
    if (run->step < run->control.last)
        txf_error_set(error, TXF_INTERRUPTED, "stopped by %s at step %lld; the results so far are in %s%s",
                      run->monitor.stop, (long long)run->step, out,
                      s->model->c->write_checkpoints ? ", and --resume goes on" : "");
    run->ranks->agree(run->ranks, error);
    if (error->status == TXF_DIVERGED) txf_output_series(s->model, s->solver, run->staging.text, error);
    if (is_root(r) && publish_results(r, error) && !s->is_quiet) show_outcome(&s->summary, out);
}

bool txf_case_run(txf_simulation *simulation, const txf_run_options *options, const txf_viewer *viewer,
                  txf_draw_view *draw, txf_error *error) {
    const txf_model *model = simulation->model;
    const txf_subdomain *subdomain = &simulation->placement.subdomain;
    if (simulation->placement.idle) {
        txf_catch_signals();
        return true;
    }
    int64_t last = options->steps >= 0 && options->steps < model->steps ? options->steps : model->steps;
    simulation->is_quiet = options->batch != NULL;
    case_run r = {.simulation = simulation, .viewer = viewer, .draw = draw};
    r.run = (txf_run){options,
                      {&r, step, check_stability, write_fields, save, viewer ? poll_viewer : NULL},
                      subdomain->ranks,
                      subdomain->device,
                      txf_setup_updates(&model->setup, 1),
                      model->dt,
                      model->setup.spin_up_steps,
                      model->series_stride,
                      model->checkpoint_stride,
                      .control = {last, INT64_MAX, .saved = -1}};
    bool begun =
        txf_run_open(&r.run, &model->c->inputs, txf_case_output_names(model->c), error) && begin(&r, error);
    bool ended = begun && take_steps(&r, error);
    if (viewer) viewer->stop(viewer->self);
    simulation->summary.steps = r.run.step;
    simulation->summary.seconds = r.run.seconds;
    txf_simulation_explain(simulation, error);
    if (ended) write_results(&r, error);
    if (begun) finish(&r, error);
    txf_run_folder_close(&r.run.folder);
    free(r.volume.points);
    return error->status == TXF_OK;
}
