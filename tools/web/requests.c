// The WebAssembly module's one entry point. Requests and replies are JSON, as site/types.d.ts describes them.
#include <stdlib.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/device/choose.h"
#include "core/program/interpret.h"
#include "tools/web/capture.h"
#include "tools/web/program.h"
#include "tools/web/wind_tunnel.h"

// The reply, and the arrays that it points to, last until the next call.
const char *txf_web_answer(const char *request_text);

typedef struct page {
    txf_device *device;
    txf_program *program; // one of these two is open, or neither
    txf_wind_tunnel *tunnel;
    json_t *description; // of that
    bool has_diverged;
    txf_pool arrays;
    char *reply;
} page;

// It returns what it adds to the reply, or NULL.
typedef json_t *handler(page *self, const json_t *request, txf_error *error);

static const char *text_of(const json_t *request, const char *key) {
    const char *text = json_string_value(json_object_get(request, key));
    return text ? text : "";
}

static int integer_of(const json_t *request, const char *key) {
    return (int)json_integer_value(json_object_get(request, key));
}

// If that fails, what was open stays so.
static json_t *open_file(page *self, const json_t *request, txf_error *error) {
    const char *path = text_of(request, "path");
    bool is_program = txf_file_is_program(path), goes_on = json_is_true(json_object_get(request, "keepFlow"));
    txf_program *program = is_program ? txf_web_program_open(self->device, path, error) : NULL;
    txf_wind_tunnel *tunnel = is_program ? NULL : txf_wind_tunnel_open(self->device, path, error);
    if (tunnel && self->tunnel && goes_on) txf_wind_tunnel_take_over(tunnel, self->tunnel, error);
    if (error->status) {
        txf_wind_tunnel_close(tunnel);
        return NULL;
    }
    txf_web_program_close(self->program);
    txf_wind_tunnel_close(self->tunnel);
    json_decref(self->description);
    self->has_diverged = false;
    self->program = program;
    self->tunnel = tunnel;
    self->description = program ? txf_web_program_describe(program) : txf_wind_tunnel_describe(tunnel);
    return json_incref(self->description);
}

static bool step(page *self, txf_error *error) {
    return self->program ? txf_program_advance(self->program, error)
                         : txf_wind_tunnel_advance(self->tunnel, error);
}

// The check at the end also waits for the GPU, so that the page can time the call.
static json_t *advance(page *self, const json_t *request, txf_error *error) {
    for (int i = integer_of(request, "steps"); i > 0; i--)
        if (!step(self, error)) return NULL;
    if (self->program)
        txf_program_check(self->program, error);
    else
        txf_wind_tunnel_check(self->tunnel, error);
    return NULL;
}

static json_t *capture_step(page *self, const json_t *request, txf_error *error) {
    if (self->program && self->program->step >= self->program->steps) txf_program_start(self->program, error);
    if (error->status || !txf_capture_begin(self->device, &self->arrays, error)) return NULL;
    step(self, error);
    return txf_capture_end(self->device, error);
}

static json_t *set_parameter(page *self, const json_t *request, txf_error *error) {
    double value = json_number_value(json_object_get(request, "value"));
    if (self->program)
        txf_web_program_set(self->program, text_of(request, "name"), value, self->has_diverged, error);
    self->has_diverged = false;
    return NULL;
}

static bool find_view(const page *self, const json_t *request, int *view, int *slice, txf_error *error) {
    *view = integer_of(request, "view");
    *slice = integer_of(request, "slice");
    const json_t *found = json_array_get(json_object_get(self->description, "views"), (size_t)*view);
    return (*slice >= 0 && *slice < json_integer_value(json_array_get(json_object_get(found, "cells"), 2))) ||
           txf_fail(error, TXF_BAD_INPUT, "there is no slice %d of view %d", *slice, *view);
}

static json_t *draw(page *self, const json_t *request, txf_error *error) {
    int view, slice;
    if (!find_view(self, request, &view, &slice, error)) return NULL;
    return json_pack("{so}", "panels",
                     self->program ? txf_web_program_panels(self->program, view, slice, &self->arrays, error)
                                   : txf_wind_tunnel_panels(self->tunnel, view, slice, &self->arrays, error));
}

static json_t *save(page *self, const json_t *request, txf_error *error) {
    int view, slice;
    if (self->program && find_view(self, request, &view, &slice, error))
        txf_web_program_save(self->program, view, text_of(request, "result"), error);
    return NULL;
}

static json_t *check_exercise(page *self, const json_t *request, txf_error *error) {
    txf_web_program_check(self->device, text_of(request, "path"), text_of(request, "solution"), error);
    return NULL;
}

static json_t *dispatch(page *self, const json_t *request, txf_error *error) {
    static const struct {
        const char *action;
        handler *handle;
        bool needs_file;
    } actions[] = {{"open", open_file, false},   {"check", check_exercise, false},
                   {"advance", advance, true},   {"capture", capture_step, true},
                   {"set", set_parameter, true}, {"draw", draw, true},
                   {"save", save, true}};
    static const txf_backend *backends[2];
    if (!self->device) {
        backends[0] = txf_capturing_backend();
        self->device = txf_device_choose(backends, "fragment", NULL, 0, error);
    }
    const char *action = text_of(request, "action");
    for (int i = 0; self->device && i < TXF_COUNT(actions); i++)
        if (strcmp(action, actions[i].action) == 0 && (self->description || !actions[i].needs_file))
            return actions[i].handle(self, request, error);
    txf_error_set(error, TXF_BAD_INPUT, "cannot %s: nothing is running", action);
    return NULL;
}

const char *txf_web_answer(const char *request_text) {
    static page self;
    txf_pool_free(&self.arrays);
    free(self.reply);
    txf_error error = {0};
    json_t *request = json_loads(request_text, 0, NULL), *reply = json_object();
    json_object_update_new(reply, dispatch(&self, request, &error));
    self.has_diverged |= error.status == TXF_DIVERGED;
    int64_t steps = self.program  ? self.program->step
                    : self.tunnel ? txf_solver_steps(self.tunnel->solver)
                                  : 0;
    json_object_set_new(reply, "step", json_integer(steps));
    if (self.tunnel)
        json_object_set_new(reply, "time", json_real(txf_model_time_at(self.tunnel->model, steps)));
    if (error.status) json_object_set_new(reply, "error", txf_text_to_json(error.message));
    self.reply = json_dumps(reply, 0);
    json_decref(reply);
    json_decref(request);
    return self.reply;
}
