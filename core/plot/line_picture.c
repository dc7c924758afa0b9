#include "core/plot/line_picture.h"

#include <math.h>

enum {
    LEFT = 84,
    WIDTH = 640,
    HEADING = 64,
    LABEL = 22,
    HEIGHT = 180,
    AXIS = 40,
    FONT_SIZE = 13
}; // in pixels
enum { INK = 0x22262b, GRID = 0xdde1e5, CURVE = 0x0072b2, NO_VALUE = 0xf2c4c4 };

static double x_of(const txf_channel_picture *line, double cell) {
    return LEFT + WIDTH * (cell + 0.5) / line->width;
}

static void draw_axes(txf_canvas *canvas, const txf_channel_picture *line, const txf_scale *scale, int top) {
    txf_colour ink = txf_colour_hex(INK), grid = txf_colour_hex(GRID);
    for (int tick = 0; tick <= scale->intervals; tick++) {
        int y = top + HEIGHT - HEIGHT * tick / scale->intervals;
        txf_canvas_rectangle(canvas, LEFT, y, WIDTH, 1, grid);
        txf_canvas_text(canvas, LEFT - 8, y, FONT_SIZE, TXF_RIGHT, ink, "%.5g", txf_scale_tick(scale, tick));
    }
    for (int x = 0, step = (int)txf_round_number(fmax(line->width / 4.0, 1)); x < line->width; x += step) {
        txf_canvas_rectangle(canvas, (int)x_of(line, x), top, 1, HEIGHT, grid);
        txf_canvas_text(canvas, x_of(line, x), top + HEIGHT + 14, FONT_SIZE, TXF_CENTRE, ink, "%d", x);
    }
}

// Where many cells share a column of pixels, it shows their whole range, so that no peak is lost.
static void draw_curve(txf_canvas *canvas, const txf_channel_picture *line, int channel,
                       const txf_scale *scale, int top) {
    txf_colour colour = txf_colour_hex(CURVE);
    double last[2] = {NAN, NAN};
    for (int x = 0; x < line->width;) {
        double at = x_of(line, x), first = NAN, y = NAN, lo = NAN, hi = NAN;
        for (int start = x; x < line->width && floor(x_of(line, x)) == floor(at); x++) {
            double value = line->values[(size_t)x * (size_t)line->stride + (size_t)channel];
            y = isfinite(value) ? top + HEIGHT * (1 - txf_scale_normalise(scale, value)) : (double)NAN;
            if (x == start) first = y;
            if (isnan(y) && (x == start || !isnan(first)))
                txf_canvas_rectangle(canvas, (int)at, top, 2, HEIGHT, txf_colour_hex(NO_VALUE));
            lo = fmin(lo, y);
            hi = fmax(hi, y);
        }
        if (!isnan(first + last[1])) txf_canvas_stroke(canvas, last, (double[]){at, first}, 2.2, colour);
        if (!isnan(lo))
            txf_canvas_stroke(canvas, (double[]){at, lo}, (double[]){at, hi}, line->width > 64 ? 2.2 : 6,
                              colour);
        last[0] = at;
        last[1] = y;
    }
}

txf_canvas *txf_line_picture_draw(const txf_channel_picture *line, txf_error *error) {
    const int pitch = LABEL + HEIGHT + AXIS;
    txf_canvas *canvas = txf_canvas_create(LEFT + WIDTH + 32, HEADING + line->channels * pitch, error);
    if (!canvas) return NULL;
    txf_channel_picture_caption(line, canvas);
    for (int i = 0, top = HEADING + LABEL; i < line->channels; i++, top += pitch) {
        txf_scale scale = txf_channel_scale(line, i);
        txf_canvas_text(canvas, LEFT, top - 0.6 * LABEL, FONT_SIZE, TXF_LEFT, txf_colour_hex(INK),
                        "channel %d", i);
        draw_axes(canvas, line, &scale, top);
        draw_curve(canvas, line, i, &scale, top);
    }
    return canvas;
}
