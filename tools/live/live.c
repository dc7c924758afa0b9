#include "tools/live/live.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/base/file.h"
#include "core/base/host.h"
#include "core/case/steering.h"
#include "core/plot/probe_charts.h"
#include "core/simulation/view_volume.h"
#include "core/solver/solver_parts.h"
#include "tools/live/render_thread.h"
#include "tools/live/server.h"
#include "tools/render/render_frame.h"

static const double MAX_POINTS = 2e6;

// In seconds: how long a page counts as open, the minimum time between frames, and the window for MLUPS.
static const double OPEN_FOR = 3, MIN_INTERVAL = 0.1, SPEED_OVER = 1;

// Stepping time between frames, as a multiple of a frame's cost. It is less in software, where that is high.
static const double STEPS_ON_A_GPU = 15, STEPS_IN_SOFTWARE = 3;

typedef struct txf_live {
    txf_simulation *simulation;
    txf_model *model;
    txf_solver *solver;

    txf_view_volume view;
    txf_volume volume;
    long requests, shown_requests;
    int64_t shown_step;

    // Only on rank 0:
    txf_shared_state *shared;
    txf_server *server;
    pthread_t render_thread;
    bool has_thread;
    double shown, downsample_seconds, timed, mlups;
    int64_t timed_step;
} txf_live;

static void stop(void *page) {
    txf_live *live = ((txf_live_page *)page)->live;
    ((txf_live_page *)page)->live = NULL;
    if (!live) return;
    if (live->shared) {
        txf_shared_state_lock(live->shared);
        live->shared->closing = true;
        txf_shared_state_unlock(live->shared);
    }
    txf_server_stop(live->server);
    if (live->has_thread) pthread_join(live->render_thread, NULL);
    txf_shared_state_destroy(live->shared);
    txf_view_volume_free(&live->view);
    free(live->volume.points);
    free(live);
}

// Only rank 0 can fail.
static bool start(void *self, txf_simulation *simulation, txf_error *error) {
    txf_live_page *page = self;
    txf_model *model = simulation->model;
    txf_solver *solver = simulation->solver;
    txf_live *live = page->live = txf_allocate(1, sizeof *live, error);
    if (!live) return false;
    *live = (txf_live){simulation,
                       model,
                       solver,
                       .shown_step = -1,
                       .timed = txf_host_seconds(),
                       .timed_step = simulation->steps};
    txf_view_volume_init(&live->view, model, solver, MAX_POINTS, "concentration");
    const txf_solver *last = solver;
    while (last->coarser) last = last->coarser;
    // Prepares outflow boundaries for a turning wind. A failure is retried on first use, and reported then.
    for (int side = 0; side < 2 && solver->plume && txf_steering_can_turn(model->c); side++)
        txf_plume_prepare_outlet(last->plume, 1, side, &(txf_error){0});
    if (txf_solver_subdomain(solver)->ranks->rank != 0) return true;
    live->shared = txf_shared_state_create(model->c, error);
    if (live->shared) live->server = txf_server_start(live->shared, page->port, error);
    live->has_thread =
        live->server && pthread_create(&live->render_thread, NULL, txf_render_thread_run, live->shared) == 0;
    return live->has_thread || txf_fail(error, TXF_FAILED, "cannot start a thread");
}

// ---- The page's requests

// What rank 0 broadcasts about the page.
typedef struct page_state {
    bool has_request, is_open, picture_is_due;
} page_state;

static bool receive(txf_live *live, const txf_run_control *control, page_state *polled, txf_request *request,
                    txf_error *error) {
    const txf_subdomain *subdomain = &live->solver->subdomain;
    txf_shared_state *shared = live->shared;
    if (shared) {
        txf_shared_state_lock(shared);
        double now = txf_host_seconds(), cost = live->downsample_seconds + shared->drawing_seconds,
               ratio = txf_device_adapter(subdomain->device)->is_gpu ? STEPS_ON_A_GPU : STEPS_IN_SOFTWARE;
        bool ready = !shared->rendering && !shared->volume_is_new &&
                     now - live->shown > fmax(ratio * cost, MIN_INTERVAL);
        *polled = (page_state){shared->turn == TXF_ASKED,
                               now - shared->last_viewed < OPEN_FOR && !shared->render_error.status,
                               ready || live->simulation->steps >= control->pause_at};
        if (polled->has_request) *request = shared->request;
        txf_shared_state_unlock(shared);
    }
    const txf_communicator *ranks = subdomain->ranks;
    return ranks->broadcast(ranks, polled, sizeof *polled, error) &&
           (!polled->has_request || ranks->broadcast(ranks, request, sizeof *request, error));
}

// Every rank validates the steering event, and reaches the same answer.
static bool steer(txf_live *live, const char *event, txf_error *answer, txf_error *error) {
    if (!txf_steering_add(live->model, event, live->simulation->steps, answer)) return true;
    return txf_simulation_steer(live->simulation, error);
}

static bool apply_request(txf_live *live, const txf_request *request, txf_run_control *control,
                          txf_error *answer, txf_error *error) {
    int64_t step = live->simulation->steps;
    live->requests++;
    switch (request->action) {
    case TXF_PAUSE: control->pause_at = step; break;
    case TXF_CONTINUE: control->pause_at = INT64_MAX; break;
    case TXF_STEP: control->pause_at = step + request->steps; break;
    case TXF_STOP: control->last = step; break;
    case TXF_SAVE:
        control->save = live->model->c->write_checkpoints ||
                        txf_fail(answer, TXF_BAD_INPUT, "the case has output.checkpoint: none");
        break;
    default: return steer(live, request->event, answer, error);
    }
    return true;
}

// ---- Status, plots and volumes for the page

static txf_buffer plots_of(const txf_live *live, txf_error *error) {
    enum { MAX_PROBES = 8, MAX_SAMPLES = 300 };
    txf_buffer plots = {0};
    FILE *out = txf_text_open((char **)&plots.bytes, &plots.size, error);
    if (!out) return plots;
    txf_probe_charts_write(out, live->model, live->solver, MAX_PROBES, MAX_SAMPLES, error);
    txf_text_close(out, error);
    return plots;
}

// Leaves some cores to the render thread, the server and a browser. OpenMP threads spin between the loops
// that feed the GPU, and if one shared a core, every loop would wait for its next time slice.
static void reserve_cores(void) {
    enum { RESERVED = 3 };
    omp_set_num_threads(txf_min(omp_get_max_threads(), txf_max(omp_get_num_procs() - RESERVED, 1)));
}

// Hands a new volume to the render thread. Only divergence fails the run; other errors end the rendering.
static bool post_volume(txf_live *live, const txf_run_control *control, txf_error *error) {
    txf_solver *solver = live->solver;
    txf_shared_state *shared = live->shared;
    txf_error render_error = {0};
    txf_device *device = txf_solver_subdomain(solver)->device;
    bool paused = live->simulation->steps >= control->pause_at;
    if (!(paused ? txf_solver_check(solver, error) : txf_device_finish(device, error))) return false;
    bool first = live->shown_step < 0;
    double began = txf_host_seconds();
    txf_view_volume_take(&live->view, &live->volume, &render_error);
    live->shown_step = live->simulation->steps;
    live->shown_requests = live->requests;
    if (!shared) return true;

    if (first && txf_device_adapter(device)->is_gpu) reserve_cores();
    txf_buffer plots = plots_of(live, &render_error);
    txf_shared_state_lock(shared);
    txf_shared_state_post(&shared->plots, plots.bytes, plots.size);
    if (render_error.status) shared->render_error = render_error;
    txf_volume last = shared->volume;
    shared->volume = live->volume;
    live->volume = last;
    shared->volume_is_new = !render_error.status;
    shared->requests = live->requests;
    txf_view_annotate(&shared->annotations, live->model, live->shown_step);
    txf_shared_state_unlock(shared);
    live->shown = txf_host_seconds();
    live->downsample_seconds = first ? 0 : live->shown - began;
    return true;
}

static json_t *sources_of(const txf_model *model, int64_t step) {
    json_t *sources = json_array();
    for (int i = 0; i < txf_min(model->source_count, TXF_MAX_MARKS); i++) {
        const txf_source_state *source = &model->sources[i];
        json_array_append_new(sources, json_pack("{so s[fff] sf sb}", "name", txf_text_to_json(source->name),
                                                 "position", source->position[0], source->position[1],
                                                 source->position[2], "rate_kg_s", source->rate, "emits",
                                                 txf_steering_emits(model, source, step)));
    }
    return sources;
}

static json_t *wind_of(const txf_model *model) {
    double speed, from, own = model->c->wind.from, turn = txf_steering_can_turn(model->c) ? TXF_MAX_TURN : 0;
    txf_steering_wind(model, &speed, &from);
    return model->c->wind.blows
               ? json_pack("{sf sf sf s[ff]}", "speed_m_s", speed, "from_deg", from, "most_m_s",
                           TXF_MAX_GAIN * model->reference_speed, "range_deg", own - turn, own + turn)
               : json_null();
}

static char *status_of(txf_live *live, const txf_run_control *control) {
    const txf_model *model = live->model;
    int64_t step = live->simulation->steps;
    double now = txf_host_seconds();
    if (now - live->timed > SPEED_OVER) {
        live->mlups =
            txf_setup_updates(&model->setup, (double)(step - live->timed_step)) / (now - live->timed) / 1e6;
        live->timed = now;
        live->timed_step = step;
    }
    // clang-format off
    json_t *status = json_pack("{so ss sI sI sI sf sf so so si so so}",
        "name", txf_text_to_json(txf_path_stem(model->c->tree->file).text),
        "state", step >= control->last ? "ended" : step >= control->pause_at ? "paused" : "running",
        "step", (json_int_t)step,
        "steps", (json_int_t)control->last,
        "spin_up_steps", (json_int_t)model->setup.spin_up_steps,
        "dt_s", model->dt,
        "mlups", live->mlups,
        "temperature_c", isfinite(control->celsius) ? json_real(control->celsius) : json_null(),
        "checkpoint_step", control->saved < 0 ? json_null() : json_integer(control->saved),
        "requests", (int)live->requests,
        "wind", wind_of(model),
        "sources", sources_of(model, step));
    // clang-format on
    char *text = json_dumps(status, 0);
    json_decref(status);
    return text;
}

// Carries out the page's next request, if it has one, and gives it a new picture when one is due.
static bool poll_page(void *page, txf_run_control *control, txf_error *error) {
    txf_live *live = ((txf_live_page *)page)->live;
    page_state polled = {0};
    txf_request request = {0};
    txf_error answer = {0};
    if (!receive(live, control, &polled, &request, error) ||
        (polled.has_request && !apply_request(live, &request, control, &answer, error)))
        return false;
    txf_shared_state *shared = live->shared;
    if (shared) {
        char *status = status_of(live, control);
        txf_shared_state_lock(shared);
        txf_shared_state_post(&shared->status, status, status ? strlen(status) : 0);
        if (polled.has_request) {
            shared->answer = answer;
            shared->turn = TXF_ANSWERED;
        }
        txf_shared_state_unlock(shared);
    }
    bool is_due = live->shown_requests != live->requests ||
                  (polled.picture_is_due && live->shown_step != live->simulation->steps);
    return !polled.is_open || !is_due || post_volume(live, control, error);
}

txf_viewer txf_live_viewer(txf_live_page *page) { return (txf_viewer){page, start, poll_page, stop}; }
