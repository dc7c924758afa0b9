#include "tools/live/live.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/base/file.h"
#include "core/base/host.h"
#include "core/case/steering.h"
#include "core/plot/probe_charts.h"
#include "core/simulation/downsample.h"
#include "core/solver/solver_parts.h"
#include "tools/live/render_thread.h"
#include "tools/live/server.h"
#include "tools/render/render_frame.h"

static const double MOST_POINTS = 2e6;

// In seconds: how long a page counts as open, the least time between pictures, and that over which the speed
// is taken.
static const double OPEN_FOR = 3, LEAST_INTERVAL = 0.1, SPEED_OVER = 1;

// The steps between two pictures get this many times what a picture takes. In software, one is too dear for
// that.
static const double STEPS_ON_A_GPU = 15, STEPS_IN_SOFTWARE = 3;

typedef struct txf_live {
    txf_simulation *simulation;
    txf_model *model;
    txf_solver *solver;

    txf_downsample downsample;
    txf_volume volume;
    long requests, shown_requests;
    int64_t shown_step;

    // Only on rank 0:
    txf_shared_state *board;
    txf_server *server;
    pthread_t painter;
    bool has_painter;
    double shown, downsample_seconds, timed, mlups;
    int64_t timed_step;
} txf_live;

static void stop(void *page) {
    txf_live *live = ((txf_live_page *)page)->live;
    ((txf_live_page *)page)->live = NULL;
    if (!live) return;
    if (live->board) {
        txf_shared_state_lock(live->board);
        live->board->closing = true;
        txf_shared_state_unlock(live->board);
    }
    txf_server_stop(live->server);
    if (live->has_painter) pthread_join(live->painter, NULL);
    txf_shared_state_destroy(live->board);
    txf_downsample_free(&live->downsample);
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
                       .timed_step = simulation->steps,
                       .downsample = {.solver = solver,
                                      .grid = txf_grid_for(&model->c->frame, 1, MOST_POINTS, TXF_USUAL_SIDE),
                                      .speed_unit = model->speed_unit,
                                      .tracer = "concentration"}};
    // What fails here is tried again when it is needed, and reported then.
    for (int side = 0; side < 2 && solver->plume && txf_steering_can_turn(model->c); side++)
        txf_plume_prepare_outlet(solver->plume, 1, side, &(txf_error){0});
    if (txf_solver_subdomain(solver)->ranks->rank != 0) return true;
    live->board = txf_shared_state_create(model->c, error);
    if (live->board) live->server = txf_server_start(live->board, page->port, error);
    live->has_painter =
        live->server && pthread_create(&live->painter, NULL, txf_render_thread_run, live->board) == 0;
    return live->has_painter || txf_fail(error, TXF_FAILED, "cannot start a thread");
}

// ---- Hearing the page

// What rank 0 tells the others.
typedef struct news {
    bool has_request, is_open, picture_is_due;
} news;

static bool hear(txf_live *live, const txf_run_control *control, news *heard, txf_request *request,
                 txf_error *error) {
    const txf_subdomain *subdomain = &live->solver->subdomain;
    txf_shared_state *board = live->board;
    if (board) {
        txf_shared_state_lock(board);
        double now = txf_host_seconds(), cost = live->downsample_seconds + board->drawing_seconds,
               ratio = txf_device_adapter(subdomain->device)->is_gpu ? STEPS_ON_A_GPU : STEPS_IN_SOFTWARE;
        bool rested = !board->painting && !board->volume_is_new &&
                      now - live->shown > fmax(ratio * cost, LEAST_INTERVAL);
        *heard = (news){board->turn == TXF_ASKED, now - board->looked < OPEN_FOR && !board->trouble.status,
                        rested || live->simulation->steps >= control->hold_at};
        if (heard->has_request) *request = board->request;
        txf_shared_state_unlock(board);
    }
    const txf_communicator *ranks = subdomain->ranks;
    return ranks->broadcast(ranks, heard, sizeof *heard, error) &&
           (!heard->has_request || ranks->broadcast(ranks, request, sizeof *request, error));
}

// Every rank checks the order, and comes to the same answer.
static bool steer(txf_live *live, const char *order, txf_error *answer, txf_error *error) {
    int64_t step = live->simulation->steps;
    if (!txf_steering_take(live->model, order, step, answer)) return true;
    return txf_simulation_steer(live->simulation, error);
}

static bool obey(txf_live *live, const txf_request *request, txf_run_control *control, txf_error *answer,
                 txf_error *error) {
    int64_t step = live->simulation->steps;
    live->requests++;
    switch (request->action) {
    case TXF_PAUSE: control->hold_at = step; break;
    case TXF_GO_ON: control->hold_at = INT64_MAX; break;
    case TXF_STEP: control->hold_at = step + request->steps; break;
    case TXF_STOP: control->last = step; break;
    case TXF_SAVE:
        control->save = live->model->c->write_checkpoints ||
                        txf_fail(answer, TXF_BAD_INPUT, "the case has output.checkpoint: none");
        break;
    default: return steer(live, request->order, answer, error);
    }
    return true;
}

// ---- Telling it

static txf_buffer plots_of(const txf_live *live, txf_error *error) {
    enum { MOST_PROBES = 8, MOST_MOMENTS = 300 };
    txf_buffer plots = {0};
    FILE *out = txf_text_open((char **)&plots.bytes, &plots.size, error);
    if (!out) return plots;
    txf_plots_write(out, live->model, live->solver, MOST_PROBES, MOST_MOMENTS, error);
    txf_text_close(out, error);
    return plots;
}

// The host's loops feed the GPU, and their threads spin between them. Were one to share a processor with the
// painter, the server or a browser, every loop would wait for its next turn there.
static void spare_processors(void) {
    enum { SPARED = 3 };
    omp_set_num_threads(txf_min(omp_get_max_threads(), txf_max(omp_get_num_procs() - SPARED, 1)));
}

// Only the flow's divergence is the run's failure. Any other ends the pictures.
static bool show(txf_live *live, const txf_run_control *control, txf_error *error) {
    txf_solver *solver = live->solver;
    txf_shared_state *board = live->board;
    txf_error trouble = {0};
    if (!(live->simulation->steps >= control->hold_at
              ? txf_solver_check(solver, error)
              : txf_device_finish(txf_solver_subdomain(solver)->device, error)))
        return false;
    bool first = live->shown_step < 0;
    double began = txf_host_seconds();
    txf_downsample_take(&live->downsample, &live->volume, &trouble);
    live->shown_step = live->simulation->steps;
    live->shown_requests = live->requests;
    if (!board) return true;

    if (first && txf_device_adapter(txf_solver_subdomain(solver)->device)->is_gpu) spare_processors();
    txf_buffer plots = plots_of(live, &trouble);
    txf_shared_state_lock(board);
    txf_shared_state_post(&board->plots, plots.bytes, plots.size);
    if (trouble.status) board->trouble = trouble;
    txf_volume last = board->volume;
    board->volume = live->volume;
    live->volume = last;
    board->volume_is_new = !trouble.status;
    board->requests = live->requests;
    txf_view_annotate(&board->notes, live->model, live->shown_step);
    txf_shared_state_unlock(board);
    live->shown = txf_host_seconds();
    live->downsample_seconds = first ? 0 : live->shown - began;
    return true;
}

static json_t *sources_of(const txf_model *model, int64_t step) {
    json_t *sources = json_array();
    for (int i = 0; i < txf_min(model->source_count, TXF_MAX_MARKS); i++) {
        const txf_source_state *vent = &model->sources[i];
        json_array_append_new(sources,
                              json_pack("{so s[fff] sf sb}", "name", txf_text_to_json(vent->name), "position",
                                        vent->position[0], vent->position[1], vent->position[2], "rate_kg_s",
                                        vent->rate, "emits", txf_steering_emits(model, vent, step)));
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
        live->mlups = (double)txf_box_cells(txf_solver_subdomain(live->solver)->domain.box) *
                      (double)(step - live->timed_step) / (now - live->timed) / 1e6;
        live->timed = now;
        live->timed_step = step;
    }
    // clang-format off
    json_t *status = json_pack("{so ss sI sI sI sf sf so so si so so}",
        "name", txf_text_to_json(txf_path_stem(model->c->tree->file).text),
        "state", step >= control->last ? "ended" : step >= control->hold_at ? "paused" : "running",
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
    news heard = {0};
    txf_request request = {0};
    txf_error answer = {0};
    if (!hear(live, control, &heard, &request, error) ||
        (heard.has_request && !obey(live, &request, control, &answer, error)))
        return false;
    txf_shared_state *board = live->board;
    if (board) {
        char *status = status_of(live, control);
        txf_shared_state_lock(board);
        txf_shared_state_post(&board->status, status, status ? strlen(status) : 0);
        if (heard.has_request) {
            board->answer = answer;
            board->turn = TXF_ANSWERED;
        }
        txf_shared_state_unlock(board);
    }
    bool is_due = live->shown_requests != live->requests ||
                  (heard.picture_is_due && live->shown_step != live->simulation->steps);
    return !heard.is_open || !is_due || show(live, control, error);
}

txf_viewer txf_live_viewer(txf_live_page *page) { return (txf_viewer){page, start, poll_page, stop}; }
