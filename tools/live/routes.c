#include "tools/live/routes.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/host.h"
#include "core/base/spelling.h"

enum { OK = 200, NOTHING_NEW = 204, BAD_REQUEST = 400, NOT_FOUND = 404, UNAVAILABLE = 503 };

static const char JSON[] = "application/json", HTML[] = "text/html; charset=utf-8",
                  ENDED[] = "the run has ended";

static txf_reply reply_of(unsigned code, const char *type, const void *bytes, size_t size) {
    void *copy = size ? malloc(size) : NULL;
    return (txf_reply){
        .code = code, .type = type, .body = {copy ? memcpy(copy, bytes, size) : NULL, copy ? size : 0}};
}

txf_reply txf_reply_of_text(unsigned code, const char *text) {
    return reply_of(code, "text/plain; charset=utf-8", text, strlen(text));
}

static txf_reply reply_of_json(json_t *value) {
    char *text = json_dumps(value, 0);
    json_decref(value);
    return (txf_reply){.code = OK, .type = JSON, .body = {text, text ? strlen(text) : 0}};
}

static txf_reply refuse(const char *why) { return txf_reply_of_text(BAD_REQUEST, why); }

// ---- Viewing

static txf_reply get_picture(txf_shared_state *shared, long after) {
    double now = shared->last_viewed = txf_host_seconds();
    while (shared->pictures <= after && !shared->render_error.status &&
           txf_shared_state_wait(shared, now + 0.9))
        continue;
    if (shared->render_error.status) return txf_reply_of_text(UNAVAILABLE, shared->render_error.message);
    if (shared->pictures <= after) return txf_reply_of_text(NOTHING_NEW, "");
    txf_reply reply = reply_of(OK, "image/png", shared->picture.bytes, shared->picture.size);
    reply.picture = shared->pictures;
    reply.requests = shared->pictured_requests;
    return reply;
}

static txf_reply get(txf_shared_state *shared, const char *route, long after) {
    static const char *const files[][3] = {{"", "tools/live/page.html", HTML},
                                           {"page.css", "core/plot/page.css", "text/css"},
                                           {"live.css", "tools/live/live.css", "text/css"},
                                           {"live.js", "tools/live/live.js", "text/javascript"}};
    for (int i = 0; i < TXF_COUNT(files); i++) {
        const txf_embedded *file = txf_embedded_find(files[i][1]);
        if (strcmp(route, files[i][0]) == 0)
            return reply_of(OK, files[i][2], file->start, (size_t)(file->end - file->start));
    }
    if (strcmp(route, "picture") == 0) return get_picture(shared, after);
    if (strcmp(route, "plots") == 0) return reply_of(OK, HTML, shared->plots.bytes, shared->plots.size);
    if (strcmp(route, "status") != 0) return txf_reply_of_text(NOT_FOUND, "there is no such route");
    while (!shared->status.size && txf_shared_state_wait(shared, INFINITY)) continue;
    return shared->status.size ? reply_of(OK, JSON, shared->status.bytes, shared->status.size)
                               : txf_reply_of_text(UNAVAILABLE, ENDED);
}

static bool within(double value, double min, double max) { return value >= min && value <= max; }

static txf_reply post_view(txf_shared_state *shared, json_t *body) {
    static const char *const modes[] = {"plume", "concentration", "speed", NULL};
    static const char *const axes[] = {"x", "y", "z", NULL};
    txf_view_settings w = shared->settings;
    const char *mode = modes[w.mode], *axis = axes[w.axis];
    int fit = w.fit;
    double target[3] = {NAN, NAN, NAN};
    json_error_t why;
    if (json_unpack_ex(body, &why, JSON_STRICT, "{s?i s?i s?F s?F s?F s?s s?s s?F s?i s?b s?[FFF]}", "width",
                       &w.width, "height", &w.height, "azimuth", &w.azimuth, "elevation", &w.elevation,
                       "zoom", &w.zoom, "show", &mode, "axis", &axis, "share", &w.position, "streamlines",
                       &w.streamlines, "frame", &fit, "target", &target[0], &target[1], &target[2]) != 0)
        return refuse(why.text);
    int chosen = txf_word_index(mode, modes);
    w.axis = txf_word_index(axis, axes);
    if (chosen < 0 || w.axis < 0 || !within(w.width, 64, 2048) || !within(w.height, 64, 2048) ||
        !within(w.azimuth, -720, 720) || !within(w.elevation, 0, 90) || !within(w.zoom, 0.1, 100) ||
        !within(w.position, 0, 1) || !within(w.streamlines, 0, TXF_MAX_STREAMLINES) || txf_norm(target) > 1e9)
        return refuse("a value is out of its range");
    w.mode = (txf_view_mode)chosen;
    w.fit = fit;
    w.aim |= !isnan(target[0]);
    if (!isnan(target[0])) txf_case_to_view(shared->c, target, w.target);
    shared->settings = w;
    shared->settings_are_new = true;
    return reply_of_json(json_pack("{sf sf sf ss ss sf si}", "azimuth", w.azimuth, "elevation", w.elevation,
                                   "zoom", w.zoom, "show", mode, "axis", axis, "share", w.position,
                                   "streamlines", w.streamlines));
}

// A program's view is one of its fields.
static txf_reply post_field(txf_shared_state *shared, const json_t *body) {
    const json_t *show = json_object_get(body, "show");
    int field = show ? txf_word_index(json_is_string(show) ? json_string_value(show) : "", shared->fields)
                     : shared->field;
    if (field < 0) return refuse("`show` must be the name of a field");
    shared->field = field;
    json_t *names = json_array();
    for (int i = 0; shared->fields[i]; i++) json_array_append_new(names, json_string(shared->fields[i]));
    return reply_of_json(json_pack("{ss so}", "show", shared->fields[field], "fields", names));
}

// Picking: returns the centre of the fluid cell on the surface under a point of the picture.
static txf_reply post_pick(const txf_shared_state *shared, json_t *body) {
    const txf_frame *frame = &shared->city.frame;
    double x, y, ray[3], place[3];
    if (json_unpack(body, "{sF sF !}", "x", &x, "y", &y) != 0 || !within(x, 0, 1) || !within(y, 0, 1))
        return refuse("give x and y, from 0 to 1 and from the top left");
    txf_lens_ray(&shared->lens, (double[]){2 * x - 1, 1 - 2 * y}, ray);
    if (!shared->pictures || !txf_city_hit(&shared->city, shared->lens.eye, ray, place))
        return refuse("that is outside the domain");
    txf_frame_to_world(frame, place, place);
    place[2] -= frame->cell * txf_solids_ground(shared->c->solids, place);
    return reply_of_json(json_pack("[fff]", place[0], place[1], place[2]));
}

// ---- Steering

// Passes a request to the solver's thread, and waits for its answer.
static txf_reply submit(txf_shared_state *shared, const txf_request *request) {
    while (shared->turn != TXF_FREE && txf_shared_state_wait(shared, INFINITY)) continue;
    if (shared->closing) return txf_reply_of_text(UNAVAILABLE, ENDED);
    shared->request = *request;
    shared->turn = TXF_ASKED;
    while (shared->turn == TXF_ASKED && txf_shared_state_wait(shared, INFINITY)) continue;
    if (shared->turn == TXF_ASKED) return txf_reply_of_text(UNAVAILABLE, ENDED);
    shared->turn = TXF_FREE;
    return shared->answer.status ? refuse(shared->answer.message)
                                 : reply_of(OK, JSON, shared->status.bytes, shared->status.size);
}

static txf_reply post_control(txf_shared_state *shared, json_t *body) {
    static const char *const actions[] = {"pause", "resume", "step", "checkpoint", "stop", NULL};
    const char *action = "";
    json_int_t steps = 1;
    if (json_unpack(body, "{ss s?I !}", "action", &action, "steps", &steps) != 0 ||
        txf_word_index(action, actions) < 0 || !within((double)steps, 1, 1e9))
        return refuse("give an action: pause, resume, step (with a number of steps), checkpoint or stop");
    txf_action chosen = (txf_action)(TXF_PAUSE + txf_word_index(action, actions));
    return submit(shared, &(txf_request){.action = chosen, .steps = steps});
}

static txf_reply post_steer(txf_shared_state *shared, const json_t *body) {
    txf_request request = {.action = TXF_STEER};
    size_t size = json_dumpb(body, request.event, sizeof request.event, JSON_REAL_PRECISION(12));
    return size && size < sizeof request.event ? submit(shared, &request) : refuse("the event is too long");
}

static txf_reply post(txf_shared_state *shared, const char *route, const char *text, size_t size) {
    json_t *body = json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
    txf_reply reply = !json_is_object(body) ? refuse("the body must be a JSON object")
                      : strcmp(route, "view") == 0
                          ? (shared->c ? post_view(shared, body) : post_field(shared, body))
                      : strcmp(route, "pick") == 0 && shared->c ? post_pick(shared, body)
                      : strcmp(route, "control") == 0           ? post_control(shared, body)
                      : strcmp(route, "steer") == 0             ? post_steer(shared, body)
                                                    : txf_reply_of_text(NOT_FOUND, "there is no such route");
    json_decref(body);
    return reply;
}

txf_reply txf_route(txf_shared_state *shared, const char *route, const char *body, size_t size, long after) {
    txf_shared_state_lock(shared);
    txf_reply reply = body ? post(shared, route, body, size) : get(shared, route, after);
    txf_shared_state_unlock(shared);
    return reply;
}
