#include "tools/live/render_thread.h"

#include <stdlib.h>
#include <string.h>

#include "tools/live/shared_state.h"
#include "tools/render/render_frame.h"

typedef struct render_thread {
    txf_shared_state *shared;
    txf_renderer *renderer;
    txf_volume volume;
    txf_view view;
    txf_view_settings settings;
    long requests;
    txf_extremes extremes; // over all frames, so that the colour scales do not flicker
    double distance;       // of the camera before the zoom
} render_thread;

static bool wait_for_work(render_thread *t) {
    txf_shared_state *shared = t->shared;
    txf_shared_state_lock(shared);
    while (!shared->volume_is_new && !(shared->settings_are_new && t->volume.points) &&
           txf_shared_state_wait(shared, INFINITY))
        continue;
    if (shared->volume_is_new) {
        txf_volume last = t->volume;
        t->volume = shared->volume;
        shared->volume = last;
        txf_view earlier = t->view;
        t->view = shared->annotations;
        t->view.camera = earlier.camera;
        t->view.subject = earlier.subject;
        t->requests = shared->requests;
    }
    t->settings = shared->settings;
    shared->volume_is_new = shared->settings_are_new = shared->settings.fit = shared->settings.aim = false;
    bool continues = shared->rendering = !shared->closing;
    txf_shared_state_unlock(shared);
    return continues;
}

static void update_view(render_thread *t) {
    const txf_city *city = &t->shared->city;
    const txf_view_settings *settings = &t->settings;
    txf_view *view = &t->view;
    txf_extremes now = txf_volume_extremes(&t->volume);
    view->scale = txf_view_tracer_scale(t->extremes.max = fmax(t->extremes.max, now.max));
    view->speeds = txf_scale_for_speed(t->extremes.max_speed = fmax(t->extremes.max_speed, now.max_speed));
    view->width = settings->width;
    view->height = settings->height;
    view->samples = 1;
    view->cloud = settings->mode != TXF_SLICE_OF_TRACER && t->extremes.max > 0;
    view->slice = settings->mode == TXF_PLUME ? TXF_NO_SLICE : settings->axis;
    view->slice_at = settings->position * city->frame.cells[settings->axis];
    view->slice_of_speed = settings->mode == TXF_SLICE_OF_SPEED;
    view->streamlines = settings->streamlines;
    snprintf(view->title, sizeof view->title, view->slice_of_speed ? "Wind speed" : "Concentration");
    view->camera.azimuth = settings->azimuth;
    view->camera.elevation = settings->elevation;
    if (settings->fit) {
        txf_view_frame(view, city, &t->volume);
        if (t->distance == 0) { // a new plume is small, so the first frame includes the buildings
            txf_bounds_add(&view->subject, city->bounds.lo);
            txf_bounds_add(&view->subject, city->bounds.hi);
            txf_camera_fit(&view->camera, &city->frame, &view->subject, (double)view->width / view->height);
        }
        t->distance = view->camera.distance;
    }
    if (settings->aim) memcpy(view->camera.target, settings->target, sizeof settings->target);
    view->camera.distance = t->distance / settings->zoom;
}

static bool render(render_thread *t, txf_error *error) {
    txf_shared_state *shared = t->shared;
    txf_city *city = &shared->city;
    if (!t->renderer) {
        t->renderer = txf_renderer_create(NULL, error);
        if (!t->renderer || !txf_city_read_case(city, shared->c, error) || !txf_city_build(city, error) ||
            !txf_renderer_set_city(t->renderer, city, error))
            return false;
    }
    update_view(t);
    double seconds = 0;
    size_t size = 0;
    txf_canvas *canvas = txf_render_frame(t->renderer, &t->view, &city->frame, &t->volume, &seconds, error);
    void *bytes = canvas ? txf_canvas_encode(canvas, &size, error) : NULL;
    txf_canvas_destroy(canvas);
    if (!bytes) return false;
    txf_shared_state_lock(shared);
    txf_shared_state_post(&shared->picture, bytes, size);
    shared->pictured_requests = t->requests;
    shared->lens = txf_view_lens(&t->view, &city->frame);
    shared->drawing_seconds = shared->pictures++ ? seconds : 0; // the first also compiles
    shared->rendering = false;
    txf_shared_state_unlock(shared);
    return true;
}

void *txf_render_thread_run(void *shared) {
    render_thread t = {.shared = shared};
    txf_error error = {0};
    while (wait_for_work(&t) && render(&t, &error)) continue;
    txf_shared_state_lock(shared);
    if (error.status) t.shared->render_error = error;
    txf_shared_state_unlock(shared);
    txf_renderer_destroy(t.renderer);
    free(t.volume.points);
    return NULL;
}
