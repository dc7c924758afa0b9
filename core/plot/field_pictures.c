#include "core/plot/field_pictures.h"

#include <stdlib.h>
#include <string.h>

#include "core/arrays/formats.h"
#include "core/plot/channel_picture.h"
#include "core/plot/line_picture.h"

static txf_box thinned(txf_box box, int stride) {
    return txf_box_cells(box) ? txf_box_slab(txf_box_subsample(box, stride), 2, box.lo[2], box.hi[2])
                              : (txf_box){0};
}

float *txf_field_gather(const txf_declaration *field, const txf_communicator *ranks, txf_box box, int stride,
                        txf_error *error) {
    txf_box own = txf_box_intersect(box, field->own), points = thinned(box, stride),
            taken = thinned(own, stride);
    size_t channels = (size_t)field->layout.channels, bytes = channels * sizeof(float);
    float *all = ranks->rank == 0 ? txf_allocate(txf_box_cells(points), bytes, error) : NULL,
          *values = txf_field_fetch(*field->slot, own, error);
    TXF_EACH_CELL(p, taken) {
        if (values && stride > 1)
            memmove(values + txf_box_index(taken, p) * channels,
                    values + txf_box_index(own, (int[]){p[0] * stride, p[1] * stride, p[2]}) * channels,
                    bytes);
    }
    bool ok = txf_ranks_gather_boxes(ranks, taken, values, bytes, points, all, error);
    free(values);
    if (ok) return all;
    free(all);
    return NULL;
}

// A small image is enlarged by a whole factor.
static txf_canvas *draw_image(const txf_channel_picture *image, txf_error *error) {
    enum { SIDE = 640 };
    int zoom = txf_max(SIDE / txf_max(image->width, image->height), 1), n = image->channels;
    txf_canvas *canvas = txf_canvas_create(zoom * image->width, zoom * image->height, error);
    for (int y = 0; canvas && y < zoom * image->height; y++)
        for (int x = 0; x < zoom * image->width; x++) {
            const float *cell =
                image->values +
                (size_t)n * (size_t)((image->height - 1 - y / zoom) * image->width + x / zoom);
            txf_colour colour;
            for (int i = 0; i < 3; i++) colour.rgb[i] = txf_byte_of(cell[n > 2 ? i : 0]);
            txf_canvas_blend(canvas, x, y, colour, n % 2 ? 1 : txf_byte_of(cell[n - 1]) / 255.0);
        }
    return canvas;
}

txf_canvas *txf_field_picture(const txf_declaration *field, const txf_communicator *ranks, int64_t steps,
                              bool true_colour, txf_error *error) {
    enum { MAX_SIDE = 1024 }; // in points
    const int *n = field->whole.hi, channels = field->layout.channels;
    bool is_line = n[1] == 1 && n[2] == 1;
    int stride = is_line ? 1 : txf_divide_up(txf_max(n[0], n[1]), MAX_SIDE);
    char subtitle[160] = "", *end = subtitle;
    if (steps >= 0) end += sprintf(end, "After %lld step%s, ", (long long)steps, steps == 1 ? "" : "s");
    end += sprintf(end, is_line ? "%d cells" : "%d × %d cells with x to the right and y up", n[0], n[1]);
    if (n[2] > 1) sprintf(end, ", at z = %d", n[2] / 2);
    float *values = txf_field_gather(field, ranks, txf_middle_slice(field->whole), stride, error);
    txf_channel_picture picture = {
        field->name, subtitle, txf_divide_up(n[0], stride), txf_divide_up(n[1], stride), 0, 0, channels,
        channels,    values};
    txf_canvas *canvas = !values                        ? NULL
                         : is_line                      ? txf_line_picture_draw(&picture, error)
                         : true_colour && channels <= 4 ? draw_image(&picture, error)
                                                        : txf_channel_picture_draw(&picture, error);
    free(values);
    return canvas;
}
