// Fields, and the conversion between the host's cells of floats and a back end's planes.
#include <math.h>
#include <stdlib.h>

#include "core/base/half.h"
#include "core/device/backend.h"

enum { MIN_PARALLEL_CELLS = 1 << 15 }; // below this, OpenMP costs more than it saves

static const txf_backend *backend_of(const txf_field *field) { return field->device->adapter.backend; }

txf_packing txf_packing_make(int channels, txf_format format, int width, bool narrow_last, double cells) {
    txf_packing packing = {.format = format};
    for (int left = channels; left > 0; left -= width) {
        int values = narrow_last && left <= 2 ? txf_min(left, width) : width;
        packing.width[packing.planes++] = values;
        packing.bytes += cells * values * (double)txf_format_size(format);
    }
    return packing;
}

double txf_layout_bytes(const txf_device *device, const txf_layout *layout) {
    return device->adapter.backend->pack(device, layout).bytes;
}

static bool validate(const txf_device *device, const txf_layout *layout, txf_error *error) {
    txf_box box = layout->box;
    if (layout->channels < 1 || layout->channels > TXF_MAX_CHANNELS || layout->ghost < 0 ||
        !txf_box_cells(box))
        return txf_fail(error, TXF_FAILED, "a field needs at least one cell, and 1 to %d channels",
                        TXF_MAX_CHANNELS);
    for (int axis = 0; axis < 3; axis++)
        if (layout->wraps[axis] && (box.lo[axis] != 0 || (box.hi[axis] > 1 && box.hi[axis] < layout->ghost)))
            return txf_fail(
                error, TXF_FAILED,
                "a field that wraps starts at 0, and is one cell across or as wide as its ghosts");
    return layout->format != TXF_FLOAT16 || txf_device_stores_halves(device) ||
           txf_fail(error, TXF_NO_DEVICE, "the %s back end has no fp16", device->adapter.backend->name);
}

txf_field *txf_field_create(txf_device *device, const txf_layout *layout, txf_error *error) {
    txf_box box = layout->box;
    txf_field *field = validate(device, layout, error) ? txf_allocate(1, sizeof *field, error) : NULL;
    if (!field) return NULL;
    txf_packing packing = device->adapter.backend->pack(device, layout);
    *field = (txf_field){.device = device, .name = "a field", .layout = *layout, .packing = packing};
    if (isinf(field->packing.bytes))
        txf_error_set(error, TXF_NO_DEVICE,
                      "%s cannot hold a field of %d x %d x %d cells, as a slice with its ghosts must fit in "
                      "a texture. It has %s",
                      device->adapter.name, txf_box_size(box, 0), txf_box_size(box, 1), txf_box_size(box, 2),
                      device->limits);
    else if (backend_of(field)->field_create(field, error) &&
             txf_field_fill(field, layout->format == TXF_UINT8 ? UINT8_MAX : NAN, error))
        return field;
    txf_field_destroy(field);
    return NULL;
}

void txf_field_destroy(txf_field *field) {
    if (field && field->state) backend_of(field)->field_destroy(field);
    free(field);
}

const txf_layout *txf_field_layout(const txf_field *field) { return &field->layout; }

bool txf_field_is_paged(const txf_field *field) { return field->packing.is_paged; }

txf_field *txf_field_named(txf_field *field, const char *name) {
    if (field) field->name = name;
    return field;
}

const char *txf_field_name(const txf_field *field) { return field->name; }

static float as_stored(const txf_field *field, float value) {
    return field->packing.format == TXF_FLOAT16 ? txf_half_value(txf_half_from(value)) : value;
}

bool txf_field_fill(txf_field *field, float value, txf_error *error) {
    return backend_of(field)->field_fill(field, as_stored(field, value), error);
}

static bool check_box(const txf_field *field, txf_box box, txf_error *error) {
    return txf_box_cells(txf_box_intersect(box, txf_layout_extent(&field->layout))) == txf_box_cells(box) ||
           txf_fail(error, TXF_FAILED, "a transfer reaches outside its field");
}

// Whether its one plane is arranged as the host's values are, so that they need no copy.
static bool is_like_host(const txf_field *field) {
    return field->packing.format == TXF_FLOAT32 && field->packing.width[0] == field->layout.channels;
}

// A host buffer for the widest plane of a box.
static void *allocate_plane(const txf_field *field, txf_box box, txf_error *error) {
    return txf_allocate(txf_box_cells(box) * (size_t)field->packing.width[0], sizeof(float), error);
}

bool txf_field_write(txf_field *field, txf_box box, const float *values, txf_error *error) {
    const txf_packing *packing = &field->packing;
    size_t cells = txf_box_cells(box), channels = (size_t)field->layout.channels, first = 0;
    txf_trace(field->device, "upload    %zu values to %s\n", cells * channels, field->name);
    if (!check_box(field, box, error)) return false;
    if (cells && is_like_host(field)) return backend_of(field)->plane_write(field, 0, box, values, error);
    void *data = allocate_plane(field, box, error);
    bool ok = data != NULL;
    for (int plane = 0; ok && cells && plane < packing->planes; plane++) {
        size_t width = (size_t)packing->width[plane];
#pragma omp parallel for if (cells >= MIN_PARALLEL_CELLS)
        for (size_t cell = 0; cell < cells; cell++)
            for (size_t i = 0; i < width && first + i < channels; i++) {
                float value = as_stored(field, values[cell * channels + first + i]);
                if (packing->format == TXF_UINT8)
                    ((uint8_t *)data)[cell * width + i] = (uint8_t)value;
                else
                    ((float *)data)[cell * width + i] = value;
            }
        ok = backend_of(field)->plane_write(field, plane, box, data, error);
        first += width;
    }
    free(data);
    return ok;
}

bool txf_field_read(txf_field *field, txf_box box, float *values, txf_error *error) {
    const txf_packing *packing = &field->packing;
    size_t cells = txf_box_cells(box), channels = (size_t)field->layout.channels, first = 0;
    txf_trace(field->device, "readback  %zu values from %s, and wait\n", cells * channels, field->name);
    if (!check_box(field, box, error)) return false;
    if (cells && is_like_host(field)) return backend_of(field)->plane_read(field, 0, box, values, error);
    void *data = allocate_plane(field, box, error);
    bool ok = data != NULL;
    for (int plane = 0; ok && cells && plane < packing->planes; plane++) {
        size_t width = (size_t)packing->width[plane];
        ok = backend_of(field)->plane_read(field, plane, box, data, error);
#pragma omp parallel for if (cells >= MIN_PARALLEL_CELLS)
        for (size_t cell = 0; cell < cells; cell++)
            for (size_t i = 0; i < width && first + i < channels; i++)
                values[cell * channels + first + i] = packing->format == TXF_UINT8
                                                          ? (float)((uint8_t *)data)[cell * width + i]
                                                          : ((float *)data)[cell * width + i];
        first += width;
    }
    free(data);
    return ok;
}

float *txf_field_fetch(txf_field *field, txf_box box, txf_error *error) {
    float *values = txf_allocate(txf_box_cells(box) * (size_t)field->layout.channels, sizeof(float), error);
    if (values && txf_field_read(field, box, values, error)) return values;
    free(values);
    return NULL;
}

bool txf_field_texture(txf_field *field, int number, txf_raw_texture *texture, txf_error *error) {
    *texture = (txf_raw_texture){0};
    return backend_of(field)->texture_read && backend_of(field)->texture_read(field, number, texture, error);
}
