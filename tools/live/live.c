#include "tools/live/live.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/host.h"
#include "core/output/plots.h"
#include "core/output/text.h"
#include "core/scene/steering.h"
#include "core/view/glimpse.h"
#include "tools/live/painter.h"
#include "tools/live/server.h"
#include "tools/studio.h"

static const double MOST_POINTS = 2e6;

// In seconds: how long a page counts as open, the least time between pictures, and that over which the speed
// is taken.
static const double OPEN_FOR = 3, LEAST_INTERVAL = 0.1, SPEED_OVER = 1;

// The steps between two pictures get this many times what a picture takes. In software, one is too dear for
// that.
static const double STEPS_ON_A_GPU = 15, STEPS_IN_SOFTWARE = 3;

struct txf_live {
    txf_scene *scene;
    txf_solver *solver;

    txf_glimpse glimpse;
    txf_volume volume;
    long requests, shown_requests;
    int64_t shown_step;

    // Only on rank 0:
    txf_board *board;
    txf_server *server;
    pthread_t painter;
    bool has_painter;
    double shown, glimpse_seconds, timed, mlups;
    int64_t timed_step;
};

txf_live *txf_live_start(txf_scene *scene, txf_solver *solver, int port, txf_error *error) {
    txf_live *live = txf_allocate(1, sizeof *live, error);
    if (!live) return NULL;
    *live = (txf_live){.scene = scene,
                       .solver = solver,

                       .shown_step = -1,
                       .timed = txf_host_seconds(),
                       .timed_step = solver->flow->steps,
                       .glimpse = {.solver = solver,
                                   .grid = txf_grid_for(&scene->c->frame, 1, MOST_POINTS, TXF_USUAL_SIDE),
                                   .speed_unit = scene->speed_unit}};
    // What fails here is tried again when it is needed, and reported then.
    for (int side = 0; side < 2 && solver->plume && txf_steering_can_turn(scene->c); side++)
        txf_plume_prepare_outlet(solver->plume, 1, side, &(txf_error){0});
    if (solver->site.ranks->rank != 0) return live;
    live->board = txf_board_create(scene->c, error);
    if (live->board) live->server = txf_server_start(live->board, port, error);
    live->has_painter =
        live->server && pthread_create(&live->painter, NULL, txf_painter_run, live->board) == 0;
    if (live->has_painter) return live;
    txf_error_set(error, TXF_FAILED, "cannot start a thread");
    txf_live_end(live);
    return NULL;
}

void txf_live_end(txf_live *live) {
    if (!live) return;
    if (live->board) {
        txf_board_lock(live->board);
        live->board->closing = true;
        txf_board_unlock(live->board);
    }
    txf_server_stop(live->server);
    if (live->has_painter) pthread_join(live->painter, NULL);
    txf_board_destroy(live->board);
    txf_glimpse_free(&live->glimpse);
    free(live->volume.points);
    free(live);
}

// ---- Hearing the page

// What rank 0 tells the others.
typedef struct news {
    uint64_t has_request, is_open, picture_is_due;
} news;

static bool hear(txf_live *live, const txf_helm *helm, news *heard, txf_request *request, txf_error *error) {
    const txf_site *site = &live->solver->site;
    txf_board *board = live->board;
    if (board) {
        txf_board_lock(board);
        double now = txf_host_seconds(), cost = live->glimpse_seconds + board->drawing_seconds,
               ratio = txf_device_adapter(site->device)->is_gpu ? STEPS_ON_A_GPU : STEPS_IN_SOFTWARE;
        bool rested = !board->painting && !board->volume_is_new &&
                      now - live->shown > fmax(ratio * cost, LEAST_INTERVAL);
        *heard = (news){board->turn == TXF_ASKED, now - board->looked < OPEN_FOR && !board->trouble.status,
                        rested || live->solver->flow->steps >= helm->hold_at};
        if (heard->has_request) *request = board->request;
        txf_board_unlock(board);
    }
    return site->ranks->reduce(site->ranks, TXF_INTEGER_SUM, heard, sizeof *heard / sizeof(uint64_t),
                               error) &&
           (!heard->has_request || site->ranks->reduce(site->ranks, TXF_INTEGER_SUM, request,
                                                       sizeof *request / sizeof(uint64_t), error));
}

// Every rank checks the order, and comes to the same answer.
static bool steer(txf_live *live, const char *order, txf_error *answer, txf_error *error) {
    int64_t step = live->solver->flow->steps;
    if (!txf_steering_take(live->scene, order, step, answer)) return true;
    return txf_steering_obey(live->scene, step, error) && txf_solver_open_faces(live->solver, error);
}

static bool obey(txf_live *live, const txf_request *request, txf_helm *helm, txf_error *answer,
                 txf_error *error) {
    int64_t step = live->solver->flow->steps;
    live->requests++;
    switch (request->action) {
    case TXF_PAUSE: helm->hold_at = step; break;
    case TXF_GO_ON: helm->hold_at = INT64_MAX; break;
    case TXF_STEP: helm->hold_at = step + request->steps; break;
    case TXF_STOP: helm->last = step; break;
    case TXF_SAVE:
        helm->save = live->scene->c->write_checkpoints ||
                     txf_fail(answer, TXF_BAD_INPUT, "the case has output.checkpoint: none");
        break;
    default: return steer(live, request->order, answer, error);
    }
    return true;
}

// ---- Telling it

static txf_notice plots_of(const txf_live *live, txf_error *error) {
    enum { MOST_PROBES = 8, MOST_MOMENTS = 300 };
    txf_notice plots = {0};
    FILE *out = txf_text_open((char **)&plots.bytes, &plots.size, error);
    if (!out) return plots;
    txf_plots_write(out, live->scene, live->solver, MOST_PROBES, MOST_MOMENTS, error);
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
static bool show(txf_live *live, const txf_helm *helm, txf_error *error) {
    txf_solver *solver = live->solver;
    txf_board *board = live->board;
    txf_error trouble = {0};
    if (!(solver->flow->steps >= helm->hold_at ? txf_solver_examine(solver, error)
                                               : txf_device_finish(solver->site.device, error)))
        return false;
    bool first = live->shown_step < 0;
    double began = txf_host_seconds();
    txf_glimpse_take(&live->glimpse, &live->volume, &trouble);
    live->shown_step = solver->flow->steps;
    live->shown_requests = live->requests;
    if (!board) return true;

    if (first && txf_device_adapter(solver->site.device)->is_gpu) spare_processors();
    txf_notice plots = plots_of(live, &trouble);
    txf_board_lock(board);
    txf_board_post(&board->plots, plots.bytes, plots.size);
    if (trouble.status) board->trouble = trouble;
    txf_volume last = board->volume;
    board->volume = live->volume;
    live->volume = last;
    board->volume_is_new = !trouble.status;
    board->requests = live->requests;
    txf_studio_annotate(&board->notes, live->scene, live->shown_step);
    txf_board_unlock(board);
    live->shown = txf_host_seconds();
    live->glimpse_seconds = first ? 0 : live->shown - began;
    return true;
}

static json_t *sources_of(const txf_scene *scene, int64_t step) {
    json_t *sources = json_array();
    for (int i = 0; i < txf_min(scene->vent_count, TXF_MOST_MARKS); i++) {
        const txf_vent *vent = &scene->vents[i];
        json_array_append_new(sources,
                              json_pack("{so s[fff] sf sb}", "name", txf_text_to_json(vent->name), "position",
                                        vent->position[0], vent->position[1], vent->position[2], "rate_kg_s",
                                        vent->rate, "emits", txf_steering_emits(scene, vent, step)));
    }
    return sources;
}

static json_t *wind_of(const txf_scene *scene) {
    double speed, from, own = scene->c->wind.from, turn = txf_steering_can_turn(scene->c) ? TXF_MOST_TURN : 0;
    txf_steering_wind(scene, &speed, &from);
    return scene->c->wind.blows
               ? json_pack("{sf sf sf s[ff]}", "speed_m_s", speed, "from_deg", from, "most_m_s",
                           TXF_MOST_GAIN * scene->reference_speed, "range_deg", own - turn, own + turn)
               : json_null();
}

static char *status_of(txf_live *live, const txf_helm *helm) {
    const txf_scene *scene = live->scene;
    int64_t step = live->solver->flow->steps;
    double now = txf_host_seconds();
    if (now - live->timed > SPEED_OVER) {
        live->mlups = (double)txf_box_cells(live->solver->site.domain.box) *
                      (double)(step - live->timed_step) / (now - live->timed) / 1e6;
        live->timed = now;
        live->timed_step = step;
    }
    // clang-format off
    json_t *status = json_pack("{so ss sI sI sI sf sf so so si so so}",
        "name", txf_text_to_json(txf_path_stem(scene->c->tree->file).text),
        "state", step >= helm->last ? "ended" : step >= helm->hold_at ? "paused" : "running",
        "step", (json_int_t)step,
        "steps", (json_int_t)helm->last,
        "spin_up_steps", (json_int_t)scene->setup.spin_up_steps,
        "dt_s", scene->dt,
        "mlups", live->mlups,
        "temperature_c", isfinite(helm->celsius) ? json_real(helm->celsius) : json_null(),
        "checkpoint_step", helm->saved < 0 ? json_null() : json_integer(helm->saved),
        "requests", (int)live->requests,
        "wind", wind_of(scene),
        "sources", sources_of(scene, step));
    // clang-format on
    char *text = json_dumps(status, 0);
    json_decref(status);
    return text;
}

bool txf_live_confer(txf_live *live, txf_helm *helm, txf_error *error) {
    news heard = {0};
    txf_request request = {0};
    txf_error answer = {0};
    if (!hear(live, helm, &heard, &request, error) ||
        (heard.has_request && !obey(live, &request, helm, &answer, error)))
        return false;
    txf_board *board = live->board;
    if (board) {
        char *status = status_of(live, helm);
        txf_board_lock(board);
        txf_board_post(&board->status, status, status ? strlen(status) : 0);
        if (heard.has_request) {
            board->answer = answer;
            board->turn = TXF_ANSWERED;
        }
        txf_board_unlock(board);
    }
    bool is_due = live->shown_requests != live->requests ||
                  (heard.picture_is_due && live->shown_step != live->solver->flow->steps);
    return !heard.is_open || !is_due || show(live, helm, error);
}
