#include "tools/live/page_link.h"

#include <stddef.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/base/host.h"

// In seconds: how long a page counts as open, the minimum time between frames, and the window for MLUPS.
static const double OPEN_FOR = 3, MIN_INTERVAL = 0.1, SPEED_OVER = 1;

// Stepping time between frames, as a multiple of a frame's cost. It is less in software, where that is high.
static const double STEPS_ON_A_GPU = 15, STEPS_IN_SOFTWARE = 3;

bool txf_page_link_open(txf_page_link *link, txf_shared_state *shared, int port, double updates,
                        txf_error *error) {
    link->shown_step = -1;
    link->timed = txf_host_seconds();
    link->timed_updates = updates;
    link->shared = shared;
    if (shared) link->server = txf_server_start(shared, port, error);
    return !error->status;
}

void txf_page_link_close(txf_page_link *link) {
    if (!link->shared) return;
    txf_shared_state_lock(link->shared);
    link->shared->closing = true;
    txf_shared_state_unlock(link->shared);
    txf_server_stop(link->server);
}

static void look(const txf_page_link *link, int64_t step, bool paused, txf_page_state *state) {
    txf_shared_state *shared = link->shared;
    txf_shared_state_lock(shared);
    double now = txf_host_seconds(), cost = link->picture_seconds + shared->drawing_seconds,
           ratio = txf_device_adapter(link->device)->is_gpu ? STEPS_ON_A_GPU : STEPS_IN_SOFTWARE;
    bool is_open = now - shared->last_viewed < OPEN_FOR && !shared->render_error.status,
         ready = !shared->rendering && !shared->volume_is_new &&
                 now - link->shown > fmax(ratio * cost, MIN_INTERVAL);
    state->has_request = shared->turn == TXF_ASKED;
    state->picture_is_due = is_open && (state->has_request || link->shown_requests != link->requests ||
                                        shared->field != shared->pictured_field ||
                                        ((ready || paused) && link->shown_step != step));
    state->field = shared->field;
    if (state->has_request) state->request = shared->request;
    txf_shared_state_unlock(shared);
}

bool txf_page_link_receive(txf_page_link *link, int64_t step, txf_run_control *control, txf_page_state *state,
                           txf_error *error) {
    *state = (txf_page_state){0};
    if (link->shared) look(link, step, step >= control->pause_at, state);
    const txf_communicator *ranks = link->ranks;
    if (!ranks->broadcast(ranks, state, offsetof(txf_page_state, request), error) ||
        (state->has_request && !ranks->broadcast(ranks, &state->request, sizeof state->request, error)))
        return false;
    link->requests += state->has_request;
    switch (state->request.action) {
    case TXF_PAUSE: control->pause_at = step; break;
    case TXF_CONTINUE: control->pause_at = INT64_MAX; break;
    case TXF_STEP: control->pause_at = step + state->request.steps; break;
    case TXF_STOP: control->last = step; break;
    default: break;
    }
    return true;
}

void txf_page_link_answer(txf_page_link *link, const char *path, int64_t step, double updates,
                          const txf_run_control *control, const txf_page_state *state, json_t *keys) {
    double now = txf_host_seconds();
    if (now - link->timed > SPEED_OVER) {
        link->mlups = (updates - link->timed_updates) / (now - link->timed) / 1e6;
        link->timed = now;
        link->timed_updates = updates;
    }
    // clang-format off
    json_t *status = json_pack("{so ss sI sI sf so so si}",
        "name", txf_text_to_json(txf_path_stem(path).text),
        "state", step >= control->last ? "ended" : step >= control->pause_at ? "paused" : "running",
        "step", (json_int_t)step,
        "steps", (json_int_t)control->last,
        "mlups", link->mlups,
        "temperature_c", isfinite(control->celsius) ? json_real(control->celsius) : json_null(),
        "checkpoint_step", control->saved < 0 ? json_null() : json_integer(control->saved),
        "requests", (int)link->requests);
    // clang-format on
    json_object_update_new(status, keys);
    char *text = json_dumps(status, 0);
    json_decref(status);
    txf_shared_state *shared = link->shared;
    txf_shared_state_lock(shared);
    txf_shared_state_post(&shared->status, text, text ? strlen(text) : 0);
    if (state->has_request) {
        shared->answer = state->answer;
        shared->turn = TXF_ANSWERED;
    }
    txf_shared_state_unlock(shared);
}

// The first picture also compiles kernels, so it is no measure of the others.
void txf_page_link_note_picture(txf_page_link *link, int64_t step, double began) {
    link->shown = txf_host_seconds();
    link->picture_seconds = link->shown_step < 0 ? 0 : link->shown - began;
    link->shown_step = step;
    link->shown_requests = link->requests;
}
