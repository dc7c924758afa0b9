// texelflow render: stills and the frames of a film, from a finished run.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/view/results.h"
#include "tools/commands/options.h"
#include "tools/commands/view_options.h"
#include "tools/render/render_frame.h"

typedef struct shoot {
    const txf_options *options;
    const txf_quantity *quantity;
    bool mean;
    txf_results archive;
    txf_renderer *renderer;
    txf_city city;
    txf_volume volume;
    txf_view view;
} shoot;

static bool read_volume(shoot *s, const char *name, txf_error *error) {
    const char *array = s->quantity->name;
    if (!s->mean && strcmp(array, "speed") == 0) array = NULL; // that of the velocity
    free(s->volume.points);
    s->volume.points = NULL;
    return txf_results_read_volume(&s->archive, name, array, txf_renderer_longest_side(s->renderer),
                                   &s->volume, error);
}

// The last moment sets the scale and the camera for all. The solids come from the finest file that there is.
static bool set_up(shoot *s, bool series, txf_error *error) {
    txf_results *archive = &s->archive;
    int moments = txf_results_moments(archive);
    if (series && (!moments || s->mean))
        return txf_fail(
            error, TXF_BAD_INPUT,
            s->mean
                ? "--frames series: the series has only the concentration, speed and pressure of each moment"
                : "--frames series: the run has no series; give it output.series: {every: ...}");
    const char *whole = s->mean ? "mean.vtkhdf" : "final.vtkhdf",
               *last = series ? txf_results_moment(archive, moments - 1, &(double){0}) : whole;
    if (access(txf_path_join(archive->folder, whole).text, F_OK) != 0) whole = last;
    s->renderer = txf_renderer_create(s->options->device, error);
    return s->renderer && read_volume(s, last, error) &&
           txf_results_read_city(archive, whole, txf_renderer_longest_side(s->renderer), &s->city, error) &&
           txf_view_from_options(&s->view, s->options, s->quantity, s->mean, &s->city, &s->volume, error) &&
           txf_city_build(&s->city, error) && txf_renderer_set_city(s->renderer, &s->city, error);
}

static bool take(shoot *s, double time, const char *path, txf_error *error) {
    txf_view *view = &s->view;
    view->wind_from = s->archive.wind_from;
    snprintf(view->subtitle, sizeof view->subtitle,
             s->mean ? "Of a run of %.5g s, on cells of %g m" : "At %.5g s, on cells of %g m", time,
             s->archive.frame.cell);
    txf_canvas *canvas = txf_render_frame(s->renderer, view, &s->city.frame, &s->volume, NULL, error);
    bool ok = canvas && txf_canvas_save(canvas, path, error);
    txf_canvas_destroy(canvas);
    if (ok) puts(path);
    return ok;
}

static bool take_all(shoot *s, bool series, txf_error *error) {
    const txf_options *options = s->options;
    txf_path usual = txf_path_join(s->archive.folder, "render.png"), path;
    const char *name = options->picture ? options->picture : usual.text;
    int frames = series ? txf_results_moments(&s->archive) : (int)options->frames;
    if (frames < 0) return take(s, s->archive.time, name, error);
    for (int frame = 0; frame < frames; frame++) {
        double time = s->archive.time;
        snprintf(path.text, sizeof path.text, "%.*s_%04d.png", (int)(strlen(name) - strlen(".png")), name,
                 frame);
        if ((series && !read_volume(s, txf_results_moment(&s->archive, frame, &time), error)) ||
            !take(s, time, path.text, error))
            return false;
        if (!series) s->view.camera.azimuth += 360.0 / frames;
    }
    return true;
}

bool txf_render_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "RUN", "Draw the folder of a finished run in 3D, by default to RUN/render.png.",
        TXF_PICTURE | TXF_DEVICE | TXF_VIEW_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    shoot s = {.options = &options, .quantity = txf_quantity_named(options.quantity, error)};
    bool series = options.frames == TXF_SERIES_FRAMES;
    if (s.quantity && txf_results_open(&s.archive, options.argument, error)) {
        s.mean = options.mean || !s.quantity->of_a_moment;
        if (set_up(&s, series, error)) take_all(&s, series, error);
    }
    free(s.volume.points);
    txf_renderer_destroy(s.renderer);
    txf_city_free(&s.city);
    txf_results_close(&s.archive);
    return error->status == TXF_OK;
}
