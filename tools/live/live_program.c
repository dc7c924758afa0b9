// The live page of `kernel --serve`: one field's picture at a time, which the run draws between its steps.
#include <stdlib.h>

#include "core/base/host.h"
#include "core/simulation/program_outputs.h"
#include "tools/live/live.h"
#include "tools/live/page_link.h"

typedef struct live_program {
    const txf_program *program;
    txf_page_link link;
} live_program;

static void stop(void *page) {
    live_program *live = ((txf_live_page *)page)->live;
    ((txf_live_page *)page)->live = NULL;
    if (!live) return;
    txf_page_link_close(&live->link);
    txf_shared_state_destroy(live->link.shared);
    free(live);
}

static bool start(void *self, void *subject, txf_error *error) {
    txf_live_page *page = self;
    const txf_program *program = subject;
    const txf_lattice *lattice = program->lattice;
    live_program *live = page->live = txf_allocate(1, sizeof *live, error);
    if (!live) return false;
    *live = (live_program){program, {lattice->ranks, .device = lattice->registry.device}};
    txf_shared_state *shared = lattice->ranks->rank == 0 ? txf_shared_state_create(NULL, error) : NULL;
    for (int i = program->field_count - 1; shared && i >= 0; i--) {
        shared->fields[i] = lattice->fields[i].name;
        if (program->fields[i].outputs[TXF_AS_FIELD] || program->fields[i].outputs[TXF_AS_IMAGE])
            shared->field = i;
    }
    return txf_page_link_open(&live->link, shared, page->port, 0, error);
}

static bool post_picture(live_program *live, int field, txf_error *error) {
    txf_page_link *link = &live->link;
    txf_device_finish(live->program->lattice->registry.device, error);
    double began = txf_host_seconds();
    size_t size = 0;
    txf_canvas *canvas = txf_program_picture(live->program, field, error);
    void *bytes = canvas ? txf_canvas_encode(canvas, &size, error) : NULL;
    txf_canvas_destroy(canvas);
    txf_page_link_note_picture(link, live->program->step, began);
    if (bytes) {
        txf_shared_state_lock(link->shared);
        txf_shared_state_post(&link->shared->picture, bytes, size);
        link->shared->pictures++;
        link->shared->pictured_requests = link->requests;
        link->shared->pictured_field = field;
        txf_shared_state_unlock(link->shared);
    }
    return txf_lattice_is_ok(live->program->lattice, error);
}

static bool poll_page(void *page, txf_run_control *control, txf_error *error) {
    live_program *live = ((txf_live_page *)page)->live;
    const txf_program *program = live->program;
    txf_page_state state;
    if (!txf_page_link_receive(&live->link, program->step, control, &state, error)) return false;
    if (state.request.action >= TXF_SAVE && state.request.action != TXF_STOP)
        txf_error_set(&state.answer, TXF_BAD_INPUT, "a program has no checkpoints and no steering");
    if (live->link.shared)
        txf_page_link_answer(&live->link, program->inputs.paths[0], program->step,
                             (double)txf_box_cells(program->lattice->box) * (double)program->step, control,
                             &state, json_object());
    return !state.picture_is_due || post_picture(live, state.field, error);
}

txf_viewer txf_live_program_viewer(txf_live_page *page) { return (txf_viewer){page, start, poll_page, stop}; }
