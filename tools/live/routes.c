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

// ---- Looking

static txf_reply get_picture(txf_shared_state *board, long after) {
    double now = board->looked = txf_host_seconds();
    while (board->pictures <= after && !board->trouble.status && txf_shared_state_wait(board, now + 0.9))
        continue;
    if (board->trouble.status) return txf_reply_of_text(UNAVAILABLE, board->trouble.message);
    if (board->pictures <= after) return txf_reply_of_text(NOTHING_NEW, "");
    txf_reply reply = reply_of(OK, "image/png", board->picture.bytes, board->picture.size);
    reply.picture = board->pictures;
    reply.requests = board->pictured_requests;
    return reply;
}

static txf_reply get(txf_shared_state *board, const char *route, long after) {
    static const char *const files[][3] = {{"", "tools/live/page.html", HTML},
                                           {"page.css", "core/plot/page.css", "text/css"},
                                           {"live.css", "tools/live/live.css", "text/css"},
                                           {"live.js", "tools/live/live.js", "text/javascript"}};
    for (int i = 0; i < TXF_COUNT(files); i++) {
        const txf_embedded *file = txf_embedded_find(files[i][1]);
        if (strcmp(route, files[i][0]) == 0)
            return reply_of(OK, files[i][2], file->start, (size_t)(file->end - file->start));
    }
    if (strcmp(route, "picture") == 0) return get_picture(board, after);
    if (strcmp(route, "plots") == 0) return reply_of(OK, HTML, board->plots.bytes, board->plots.size);
    if (strcmp(route, "status") != 0) return txf_reply_of_text(NOT_FOUND, "there is no such route");
    while (!board->status.size && txf_shared_state_wait(board, INFINITY)) continue;
    return board->status.size ? reply_of(OK, JSON, board->status.bytes, board->status.size)
                              : txf_reply_of_text(UNAVAILABLE, ENDED);
}

static bool within(double value, double least, double most) { return value >= least && value <= most; }

static txf_reply post_view(txf_shared_state *board, json_t *body) {
    static const char *const sights[] = {"plume", "concentration", "speed", NULL}, *const axes[] = {
                                                                                       "x", "y", "z", NULL};
    txf_view_settings w = board->wishes;
    const char *sight = sights[w.sight], *axis = axes[w.axis];
    int frames = w.frames;
    double target[3] = {NAN, NAN, NAN};
    json_error_t why;
    if (json_unpack_ex(body, &why, JSON_STRICT, "{s?i s?i s?F s?F s?F s?s s?s s?F s?i s?b s?[FFF]}", "width",
                       &w.width, "height", &w.height, "azimuth", &w.azimuth, "elevation", &w.elevation,
                       "zoom", &w.zoom, "show", &sight, "axis", &axis, "share", &w.share, "streamlines",
                       &w.streamlines, "frame", &frames, "target", &target[0], &target[1], &target[2]) != 0)
        return txf_reply_of_text(BAD_REQUEST, why.text);
    int chosen = txf_word_index(sight, sights);
    w.axis = txf_word_index(axis, axes);
    if (chosen < 0 || w.axis < 0 || !within(w.width, 64, 2048) || !within(w.height, 64, 2048) ||
        !within(w.azimuth, -720, 720) || !within(w.elevation, 0, 90) || !within(w.zoom, 0.1, 100) ||
        !within(w.share, 0, 1) || !within(w.streamlines, 0, TXF_MAX_STREAMLINES) || txf_norm(target) > 1e9)
        return txf_reply_of_text(BAD_REQUEST, "a value is out of its range");
    w.sight = (txf_view_mode)chosen;
    w.frames = frames;
    w.aims |= !isnan(target[0]);
    if (!isnan(target[0])) txf_case_to_lattice(board->c, target, w.target);
    board->wishes = w;
    board->wishes_are_new = true;
    return reply_of_json(json_pack("{sf sf sf ss ss sf si}", "azimuth", w.azimuth, "elevation", w.elevation,
                                   "zoom", w.zoom, "show", sight, "axis", axis, "share", w.share,
                                   "streamlines", w.streamlines));
}

// The middle of the cell of air that lies on what the picture shows there.
static txf_reply post_pick(const txf_shared_state *board, json_t *body) {
    const txf_frame *frame = &board->c->frame;
    double x, y, ray[3], place[3];
    if (json_unpack(body, "{sF sF !}", "x", &x, "y", &y) != 0 || !within(x, 0, 1) || !within(y, 0, 1))
        return txf_reply_of_text(BAD_REQUEST, "give x and y, from 0 to 1 and from the top left");
    txf_lens_ray(&board->lens, (double[]){2 * x - 1, 1 - 2 * y}, ray);
    if (!board->pictures || !txf_city_hit(&board->city, board->lens.eye, ray, place))
        return txf_reply_of_text(BAD_REQUEST, "that is outside the domain");
    txf_frame_to_world(frame, place, place);
    place[2] -= frame->cell * txf_solids_ground(&board->c->solids, place);
    return reply_of_json(json_pack("[fff]", place[0], place[1], place[2]));
}

// ---- Steering

static txf_reply hand_over(txf_shared_state *board, const txf_request *request) {
    while (board->turn != TXF_FREE && txf_shared_state_wait(board, INFINITY)) continue;
    if (board->closing) return txf_reply_of_text(UNAVAILABLE, ENDED);
    board->request = *request;
    board->turn = TXF_ASKED;
    while (board->turn == TXF_ASKED && txf_shared_state_wait(board, INFINITY)) continue;
    if (board->turn == TXF_ASKED) return txf_reply_of_text(UNAVAILABLE, ENDED);
    board->turn = TXF_FREE;
    return board->answer.status ? txf_reply_of_text(BAD_REQUEST, board->answer.message)
                                : reply_of(OK, JSON, board->status.bytes, board->status.size);
}

static txf_reply post_control(txf_shared_state *board, json_t *body) {
    static const char *const actions[] = {"pause", "resume", "step", "checkpoint", "stop", NULL};
    const char *action = "";
    json_int_t steps = 1;
    if (json_unpack(body, "{ss s?I !}", "action", &action, "steps", &steps) != 0 ||
        txf_word_index(action, actions) < 0 || !within((double)steps, 1, 1e9))
        return txf_reply_of_text(
            BAD_REQUEST, "give an action: pause, resume, step (with a number of steps), checkpoint or stop");
    return hand_over(
        board,
        &(txf_request){.action = (txf_action)(TXF_PAUSE + txf_word_index(action, actions)), .steps = steps});
}

static txf_reply post_steer(txf_shared_state *board, const json_t *body) {
    txf_request request = {.action = TXF_STEER};
    size_t size = json_dumpb(body, request.order, sizeof request.order, JSON_REAL_PRECISION(12));
    return size && size < sizeof request.order ? hand_over(board, &request)
                                               : txf_reply_of_text(BAD_REQUEST, "the order is too long");
}

static txf_reply post(txf_shared_state *board, const char *route, const char *text, size_t size) {
    json_t *body = json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
    txf_reply reply = !json_is_object(body) ? txf_reply_of_text(BAD_REQUEST, "the body must be a JSON object")
                      : strcmp(route, "view") == 0    ? post_view(board, body)
                      : strcmp(route, "pick") == 0    ? post_pick(board, body)
                      : strcmp(route, "control") == 0 ? post_control(board, body)
                      : strcmp(route, "steer") == 0   ? post_steer(board, body)
                                                    : txf_reply_of_text(NOT_FOUND, "there is no such route");
    json_decref(body);
    return reply;
}

txf_reply txf_route(txf_shared_state *board, const char *route, const char *body, size_t size, long after) {
    txf_shared_state_lock(board);
    txf_reply reply = body ? post(board, route, body, size) : get(board, route, after);
    txf_shared_state_unlock(board);
    return reply;
}
