#include "core/cpu/field.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// In floats. A wide row's own cells start on a cache line, and its ghost cells lie in the padding before.
static txf_cpu_array arrange(const txf_layout *layout, ptrdiff_t *total) {
    txf_box extent = txf_layout_extent(layout);
    int width = txf_box_size(layout->box, 0), ghost = layout->ghost;
    int multiple = ghost && width >= 4 * TXF_CPU_LINE ? TXF_CPU_LINE : 1,
        lead = txf_divide_up(ghost, multiple) * multiple;
    txf_cpu_array array = {.channel = (ptrdiff_t)txf_divide_up(width + 2 * ghost, multiple) * multiple,
                           .channels = layout->channels,
                           .ghost = ghost};
    array.row = array.channel * layout->channels;
    array.slice = array.row * txf_box_size(extent, 1);
    array.origin = lead - (layout->box.lo[0] + extent.lo[1] * array.row + extent.lo[2] * array.slice);
    for (int axis = 0; axis < 3; axis++) array.period[axis] = txf_layout_period(layout, axis);
    *total = lead + array.slice * txf_box_size(extent, 2);
    return array;
}

txf_cpu_array txf_cpu_array_of(const txf_field *field) {
    txf_cpu_array array = arrange(&field->layout, &(ptrdiff_t){0});
    array.values = field->state;
    return array;
}

// Bytes are widened to floats, so that a vector holds as many cells of one field as of another.
txf_packing txf_cpu_pack(const txf_device *device, const txf_layout *layout) {
    ptrdiff_t total;
    arrange(layout, &total);
    return txf_packing_make(layout->channels, TXF_FLOAT32, 1, true, (double)total / layout->channels);
}

static size_t bytes_of(const txf_field *field) { return (size_t)(field->packing.bytes + 0.5); }

bool txf_cpu_field_create(txf_field *field, txf_error *error) {
    if (posix_memalign(&field->state, 4096, bytes_of(field)) != 0)
        return txf_fail(error, TXF_NO_DEVICE, "out of host memory");
    madvise(field->state, bytes_of(field), MADV_HUGEPAGE); // fewer TLB misses
    return true;
}

void txf_cpu_field_destroy(txf_field *field) { free(field->state); }

bool txf_cpu_field_fill(txf_field *field, float value, txf_error *error) {
    float *values = field->state;
    size_t count = bytes_of(field) / sizeof *values;
    // NUMA first touch: divide the cells among the threads as a kernel's launch does.
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < count; i++) values[i] = value;
    return true;
}

// Non-temporal stores of whole cache lines, from the first on. Returns the number of floats stored.
static int stream(float *to, const float *from, int count) {
    int done = 0;
#ifdef __SSE__
    if ((uintptr_t)to % (TXF_CPU_LINE * sizeof *to) == 0)
        for (; done < count / TXF_CPU_LINE * TXF_CPU_LINE; done += 4)
            _mm_stream_ps(to + done, _mm_loadu_ps(from + done));
#endif
    return done;
}

void txf_cpu_fence(void) {
#ifdef __SSE__
    _mm_sfence();
#endif
}

void txf_cpu_prefetch_ends(const txf_cpu_array *array, const int first[3], int count) {
    for (int channel = 0; channel < array->channels; channel++) {
        const float *start = txf_cpu_address(array, channel, first[0], first[1], first[2]);
        __builtin_prefetch(start - 1, 1);
        __builtin_prefetch(start + count, 1);
    }
}

void txf_cpu_put(const txf_cpu_array *array, int channel, const int first[3], int count, const float *values,
                 bool streams) {
    float *row = txf_cpu_address(array, channel, 0, first[1], first[2]);
    int x = first[0], period = array->period[0], done = streams ? stream(row + x, values, count) : 0;
    if (done < count) memcpy(row + x + done, values + done, (size_t)(count - done) * sizeof *values);
    for (int i = 0; period && i < array->ghost; i++) {
        int image = period == 1 ? 0 : i, other = period - 1 - image;
        if (image >= x && image < x + count) row[period + i] = values[image - x];
        if (other >= x && other < x + count) row[-1 - i] = values[other - x];
    }
}

bool txf_cpu_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    txf_cpu_array array = txf_cpu_array_of(field);
    txf_box starts = txf_box_slab(box, 0, box.lo[0], box.lo[0] + 1);
    TXF_EACH_CELL(first, starts) {
        const float *from = (const float *)data + txf_box_index(box, first);
        txf_cpu_put(&array, plane, first, txf_box_size(box, 0), from, false);
    }
    return true;
}

bool txf_cpu_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    txf_cpu_array array = txf_cpu_array_of(field);
    txf_box starts = txf_box_slab(box, 0, box.lo[0], box.lo[0] + 1);
    TXF_EACH_CELL(first, starts) {
        const float *from = txf_cpu_address(&array, plane, first[0], first[1], first[2]);
        memcpy((float *)data + txf_box_index(box, first), from, (size_t)txf_box_size(box, 0) * sizeof *from);
    }
    return true;
}
