#include "core/arrays/array.h"

#include <stdlib.h>
#include <string.h>

static void read_shape(txf_array *array, bool last_is_channels) {
    int axes = array->axes - last_is_channels;
    array->channels = last_is_channels ? array->shape[axes] : 1;
    for (int axis = 0; axis < 3; axis++) array->cells[axis] = axis < axes ? array->shape[axes - 1 - axis] : 1;
    if (axes > 3) array->cells[0] = -1;
}

static bool has_cells(const txf_array *array, const int cells[3]) {
    if (array->cells[0] < 0 || !cells[0]) return array->cells[0] > 0;
    if (array->kind == TXF_PATTERN) return array->cells[0] <= cells[0] && array->cells[1] <= cells[1];
    return memcmp(array->cells, cells, sizeof array->cells) == 0;
}

// Whether an image has colour, and whether any of it is transparent, however it was saved.
static int channels_needed(const txf_array *image) {
    int n = image->channels;
    bool has_colour = false, has_alpha = false;
    const float *end = image->values + (size_t)image->cells[0] * (size_t)image->cells[1] * (size_t)n;
    for (const float *pixel = image->values; pixel < end; pixel += n) {
        has_colour |= n > 2 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]);
        has_alpha |= n % 2 == 0 && pixel[n - 1] < 1;
    }
    return 1 + 2 * has_colour + has_alpha;
}

static bool fit_image(const txf_array *image, int *channels, txf_error *error) {
    int needed = channels_needed(image);
    if (!*channels) *channels = (image->channels > 2 ? 4 : 2) - needed % 2;
    if (*channels > 4 || (needed > 2 && *channels <= 2) || (needed % 2 == 0 && *channels % 2))
        return txf_fail(error, TXF_BAD_INPUT, "the image needs %d channels, for %s%s, and the field has %d",
                        needed, needed > 2 ? "red, green and blue" : "grey",
                        needed % 2 ? "" : " and its transparency", *channels);
    return true;
}

static bool refuse_shape(const txf_array *array, const int cells[3], int channels, txf_error *error) {
    if (array->kind >= TXF_IMAGE)
        return txf_fail(error, TXF_BAD_INPUT,
                        "the file has %d x %d cells, and the field %d x %d x %d; leave out `lattice`, or "
                        "give the field its `cells`",
                        array->cells[0], array->cells[1], cells[0], cells[1], cells[2]);
    char shape[96] = "", wanted[96] = "";
    for (int i = 0; i < array->axes; i++)
        snprintf(shape + strlen(shape), sizeof shape - strlen(shape), i ? ", %d" : "%d", array->shape[i]);
    if (cells[0])
        snprintf(wanted, sizeof wanted, "%d x %d x %d cells along x, y and z, and ", cells[0], cells[1],
                 cells[2]);
    return txf_fail(error, TXF_BAD_INPUT,
                    "the array has the shape (%s), and the field has %s%d channel%s; an array is indexed z, "
                    "y, x, and then channel",
                    shape, wanted, txf_max(channels, 1), channels > 1 ? "s" : "");
}

bool txf_array_fit(txf_array *array, int cells[3], int *channels, txf_error *error) {
    enum { MAX_LIKELY_CHANNELS = 4 };
    bool has_channel_axis = array->kind == TXF_COMPLEX || array->kind == TXF_IMAGE;
    int last = array->shape[array->axes - 1];
    if (array->kind == TXF_NUMBERS && !cells[0] && !*channels && array->axes > 1 && array->axes < 4 &&
        last <= MAX_LIKELY_CHANNELS)
        return txf_fail(
            error, TXF_BAD_INPUT,
            "the array's last axis, of %d, may be x or the channels; give `channels` or `lattice`", last);
    read_shape(array, has_channel_axis);
    if (array->kind == TXF_NUMBERS && (!has_cells(array, cells) || *channels > 1)) read_shape(array, true);
    if (!has_cells(array, cells)) return refuse_shape(array, cells, *channels, error);
    if (array->kind == TXF_IMAGE && !fit_image(array, channels, error)) return false;
    if (array->kind == TXF_PATTERN && *channels > 1)
        return txf_fail(error, TXF_BAD_INPUT, "a pattern has one channel");
    if (!*channels) *channels = array->channels;
    if (array->kind != TXF_IMAGE && *channels != array->channels)
        return refuse_shape(array, cells, *channels, error);
    if (!cells[0]) memcpy(cells, array->cells, sizeof array->cells);
    return true;
}

// ---- Values

// An image may gain colour, and gain or lose its alpha.
static float channel_of(const txf_array *array, const float *cell, int channel, int channels) {
    if (array->kind != TXF_IMAGE) return cell[channel];
    if (channels % 2 || channel < channels - 1) return cell[array->channels > 2 ? channel : 0];
    return array->channels % 2 ? 1 : cell[array->channels - 1];
}

float *txf_array_part(const txf_array *array, txf_box whole, txf_box box, int channels, txf_error *error) {
    float *values = txf_allocate(txf_box_cells(box), (size_t)channels * sizeof *values, error);
    txf_box placed = {0};
    for (int axis = 0; axis < 3; axis++) {
        int margin = (whole.hi[axis] - array->cells[axis]) / 2;
        placed = txf_box_slab(placed, axis, margin, margin + array->cells[axis]);
    }
    txf_box common = values ? txf_box_intersect(placed, box) : (txf_box){0};
    TXF_EACH_CELL(cell, common) {
        const float *from = array->values + txf_box_index(placed, cell) * (size_t)array->channels;
        float *to = values + txf_box_index(box, cell) * (size_t)channels;
        for (int i = 0; i < channels; i++) to[i] = channel_of(array, from, i, channels);
    }
    return values;
}
