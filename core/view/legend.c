// The overlay on a rendered frame. Its dimensions scale with the font size.
#include "core/view/view.h"

static const txf_colour INK = {{236, 240, 246}}, FAINT = {{176, 186, 202}}, NIGHT = {{8, 10, 18}};

// Darkens the top and right edges, so that text is legible over any background.
static void shade(txf_canvas *canvas, const txf_view *view, int size) {
    const double top = 7.0 * size, right = 11.0 * size;
    for (int y = 0; y < view->height; y++)
        for (int x = y < top ? 0 : txf_max(view->width - (int)right, 0); x < view->width; x++) {
            double a = fmax(1 - y / top, 0), b = fmax(1 - (view->width - x) / right, 0);
            txf_canvas_blend(canvas, x, y, NIGHT,
                             0.8 * (1 - (1 - a * a * (3 - 2 * a)) * (1 - b * b * (3 - 2 * b))));
        }
}

static void draw_marks(txf_canvas *canvas, const txf_view *view, const txf_lens *lens, int size) {
    for (const txf_mark *mark = view->marks; mark < view->marks + view->mark_count; mark++) {
        double p[2];
        if (!(txf_lens_project(lens, mark->position, p) && fabs(p[0]) < 1 && fabs(p[1]) < 1)) continue;
        double pixel[] = {0.5 * view->width * (1 + p[0]), 0.5 * view->height * (1 - p[1])};
        txf_canvas_marker(canvas, pixel, size, mark->colour);
    }
}

// An arrow along a compass bearing, as it would lie on a map that is turned like the picture.
static void draw_bearing(txf_canvas *canvas, const txf_view *view, double bearing, double y, int size,
                         const char *label) {
    double angle = (bearing - view->camera.azimuth + 180) * M_PI / 180, x = view->width - 5.5 * size;
    txf_canvas_arrow(canvas, (double[]){x, y}, (double[]){0.8 * size * sin(angle), -0.8 * size * cos(angle)},
                     size / 8.0, INK);
    txf_canvas_text(canvas, x + 1.4 * size, y, size, TXF_LEFT, INK, "%s", label);
}

void txf_legend_draw(txf_canvas *canvas, const txf_view *view, const txf_frame *frame) {
    if (!view->title[0]) return;
    const int size = txf_max(txf_min(view->width / 42, view->height / 42), 7);
    txf_lens lens = txf_view_lens(view, frame);
    shade(canvas, view, size);
    draw_marks(canvas, view, &lens, size);
    txf_canvas_text(canvas, 1.5 * size, 2 * size, 3 * size / 2, TXF_LEFT, INK, "%s", view->title);
    txf_canvas_text(canvas, 1.5 * size, 3.9 * size, size, TXF_LEFT, FAINT, "%s", view->subtitle);

    bool sliced = view->slice != TXF_NO_SLICE;
    int x = view->width - 6 * size, y = 3 * size / 2, height = 14 * size;
    if (view->cloud || (sliced && !view->slice_of_speed)) {
        txf_scale_draw(&view->scale, canvas, x, y, height, size, INK);
        y += height + 2 * size;
    }
    if (view->streamlines || (sliced && view->slice_of_speed))
        txf_scale_draw(&view->speeds, canvas, x, y, height, size, INK);
    draw_bearing(canvas, view, 0, view->height - 2 * size, size, "north");
    if (!isnan(view->wind_from))
        draw_bearing(canvas, view, view->wind_from + 180, view->height - 4.4 * size, size, "wind");
}
