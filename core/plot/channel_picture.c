#include "core/plot/channel_picture.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"

enum { MARGIN = 16, HEADING = 60, LABEL = 24, BAR = 100, FONT_SIZE = 13 }; // in pixels
enum { INK = 0x22262b, NO_VALUE = 0xc8ccd0 };

// How the cells lie in a panel.
typedef struct panel {
    int strips, rows;  // and the rows of a strip
    int gap;           // between strips, in cells
    int width, height; // in pixels
} panel;

static panel arrange(const txf_channel_picture *image) {
    int bands = image->band ? image->height / image->band : 1, band = image->height / bands;
    int strips = txf_min(txf_max((int)round(sqrt((double)image->height / image->width)), 1), bands);
    panel p = {.rows = txf_divide_up(bands, strips) * band, .gap = txf_divide_up(image->width, 16)};
    p.strips = txf_divide_up(image->height, p.rows);
    double across = p.strips * (image->width + p.gap) - p.gap,
           zoom = (image->channels > 1 ? 400 : 560) / fmax(across, p.rows);
    if (zoom > 1) zoom = round(zoom);
    p.width = (int)fmax(across * zoom, 40);
    p.height = (int)fmax(p.rows * zoom, 40);
    return p;
}

txf_scale txf_channel_scale(const txf_channel_picture *image, int channel) {
    double min = INFINITY, max = -INFINITY;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
        double value = image->values[i * (size_t)image->stride + (size_t)channel];
        if (!isfinite(value)) continue;
        min = fmin(min, value);
        max = fmax(max, value);
    }
    if (min > max) min = max = 0;
    return txf_scale_between(min, fmax(max, min + 1e-3 * fabs(min)), ""); // ticks have few digits
}

static void draw_panel(txf_canvas *canvas, const txf_channel_picture *image, const panel *p, int channel,
                       int left, int top) {
    txf_scale scale = txf_channel_scale(image, channel);
    int pitch = image->width + p->gap;
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++) {
            int across = (int)((x + 0.5) / p->width * (p->strips * pitch - p->gap)), column = across % pitch;
            int row = across / pitch * p->rows + (int)((p->height - y - 0.5) / p->height * p->rows);
            if (column >= image->width || row >= image->height) continue;
            size_t cell = (size_t)row * (size_t)image->width + (size_t)column;
            double value = image->values[cell * (size_t)image->stride + (size_t)channel];
            txf_colour colour = txf_colour_hex(NO_VALUE);
            if (isfinite(value)) colour = txf_scale_colour(&scale, txf_scale_normalise(&scale, value));
            txf_canvas_blend(canvas, left + x, top + LABEL + y, colour, 1);
        }
    txf_canvas_text(canvas, left, top + 0.5 * LABEL, FONT_SIZE, TXF_LEFT, txf_colour_hex(INK), "channel %d",
                    image->first_channel + channel);
    txf_scale_draw(&scale, canvas, left + p->width + 10, top, LABEL + txf_max(p->height, 160), FONT_SIZE,
                   txf_colour_hex(INK));
}

void txf_channel_picture_caption(const txf_channel_picture *image, txf_canvas *canvas) {
    txf_canvas_text(canvas, MARGIN, 22, 18, TXF_LEFT, txf_colour_hex(INK), "%s", image->title);
    txf_canvas_text(canvas, MARGIN, 46, FONT_SIZE, TXF_LEFT, txf_colour_hex(INK), "%s", image->subtitle);
}

txf_canvas *txf_channel_picture_draw(const txf_channel_picture *image, txf_error *error) {
    panel p = arrange(image);
    int columns = (int)ceil(sqrt(image->channels)), rows = txf_divide_up(image->channels, columns);
    int pitch[] = {p.width + BAR, LABEL + txf_max(p.height, 160) + MARGIN};
    txf_canvas *canvas =
        txf_canvas_create(txf_max(MARGIN + columns * pitch[0], 560), HEADING + rows * pitch[1], error);
    if (!canvas) return NULL;
    txf_channel_picture_caption(image, canvas);
    for (int i = 0; i < image->channels; i++)
        draw_panel(canvas, image, &p, i, MARGIN + i % columns * pitch[0], HEADING + i / columns * pitch[1]);
    return canvas;
}

bool txf_textures_write(txf_field *field, const char *folder, txf_error *error) {
    txf_raw_texture t = {0};
    for (int i = 0; !error->status && txf_field_texture(field, i, &t, error); i++, t.values = NULL) {
        char title[96], subtitle[128], name[96];
        txf_channel_picture image = {title,           subtitle,   t.width,  t.height, t.slice_height,
                                     t.first_channel, t.channels, t.stride, t.values};
        snprintf(title, sizeof title, "Texture %d of %s", i, txf_field_name(field));
        snprintf(subtitle, sizeof subtitle, "%d × %d texels, from the bottom left%s", t.width, t.height,
                 arrange(&image).strips > 1 ? ", cut into strips for this picture" : "");
        snprintf(name, sizeof name, "texture_%s_%d.png", txf_field_name(field), i);
        txf_canvas *canvas = txf_channel_picture_draw(&image, error);
        if (canvas) txf_canvas_save(canvas, txf_path_join(folder, name).text, error);
        txf_canvas_destroy(canvas);
        free(t.values);
    }
    free(t.values);
    return error->status == TXF_OK;
}
