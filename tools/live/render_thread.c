#include "tools/live/render_thread.h"

#include <stdlib.h>
#include <string.h>

#include "tools/live/shared_state.h"
#include "tools/render/render_frame.h"

typedef struct painter {
    txf_shared_state *board;
    txf_renderer *renderer;
    txf_volume volume;
    txf_view view;
    txf_view_settings wishes;
    long requests;
    txf_extremes most; // so far, so that the scales do not flicker
    double distance;   // of the camera before the zoom
} painter;

static bool wait_for_work(painter *p) {
    txf_shared_state *board = p->board;
    txf_shared_state_lock(board);
    while (!board->volume_is_new && !(board->wishes_are_new && p->volume.points) &&
           txf_shared_state_wait(board, INFINITY))
        continue;
    if (board->volume_is_new) {
        txf_volume last = p->volume;
        p->volume = board->volume;
        board->volume = last;
        txf_view earlier = p->view;
        p->view = board->notes;
        p->view.camera = earlier.camera;
        p->view.subject = earlier.subject;
        p->requests = board->requests;
    }
    p->wishes = board->wishes;
    board->volume_is_new = board->wishes_are_new = board->wishes.frames = board->wishes.aims = false;
    bool goes_on = board->painting = !board->closing;
    txf_shared_state_unlock(board);
    return goes_on;
}

static void compose(painter *p) {
    const txf_city *city = &p->board->city;
    const txf_view_settings *wishes = &p->wishes;
    txf_view *view = &p->view;
    txf_extremes now = txf_volume_extremes(&p->volume);
    view->scale = txf_view_tracer_scale(p->most.greatest = fmax(p->most.greatest, now.greatest));
    view->speeds = txf_scale_for_speed(p->most.fastest = fmax(p->most.fastest, now.fastest));
    view->width = wishes->width;
    view->height = wishes->height;
    view->samples = 1;
    view->cloud = wishes->sight != TXF_SLICE_OF_TRACER && p->most.greatest > 0;
    view->slice = wishes->sight == TXF_PLUME ? TXF_NO_SLICE : wishes->axis;
    view->slice_at = wishes->share * city->frame.cells[wishes->axis];
    view->slice_of_speed = wishes->sight == TXF_SLICE_OF_SPEED;
    view->streamlines = wishes->streamlines;
    snprintf(view->title, sizeof view->title, view->slice_of_speed ? "Wind speed" : "Concentration");
    view->camera.azimuth = wishes->azimuth;
    view->camera.elevation = wishes->elevation;
    if (wishes->frames) {
        txf_view_frame(view, city, &p->volume);
        if (p->distance == 0) { // a young plume is small, so the first picture takes in the buildings too
            txf_bounds_add(&view->subject, city->bounds.lo);
            txf_bounds_add(&view->subject, city->bounds.hi);
            txf_camera_fit(&view->camera, &city->frame, &view->subject, (double)view->width / view->height);
        }
        p->distance = view->camera.distance;
    }
    if (wishes->aims) memcpy(view->camera.target, wishes->target, sizeof wishes->target);
    view->camera.distance = p->distance / wishes->zoom;
}

static bool paint(painter *p, txf_error *error) {
    txf_shared_state *board = p->board;
    if (!p->renderer) {
        p->renderer = txf_renderer_create(NULL, error);
        if (!p->renderer || !txf_city_read_case(&board->city, board->c, error) ||
            !txf_city_build(&board->city, error) || !txf_renderer_set_city(p->renderer, &board->city, error))
            return false;
    }
    compose(p);
    double seconds = 0;
    size_t size = 0;
    txf_canvas *canvas =
        txf_render_frame(p->renderer, &p->view, &board->city.frame, &p->volume, &seconds, error);
    void *bytes = canvas ? txf_canvas_encode(canvas, &size, error) : NULL;
    txf_canvas_destroy(canvas);
    if (!bytes) return false;
    txf_shared_state_lock(board);
    txf_shared_state_post(&board->picture, bytes, size);
    board->pictured_requests = p->requests;
    board->lens = txf_view_lens(&p->view, &board->city.frame);
    board->drawing_seconds = board->pictures++ ? seconds : 0; // the first also compiles
    board->painting = false;
    txf_shared_state_unlock(board);
    return true;
}

void *txf_render_thread_run(void *board) {
    painter p = {.board = board};
    txf_error error = {0};
    while (wait_for_work(&p) && paint(&p, &error)) continue;
    txf_shared_state_lock(board);
    if (error.status) p.board->trouble = error;
    txf_shared_state_unlock(board);
    txf_renderer_destroy(p.renderer);
    free(p.volume.points);
    return NULL;
}
