#include "core/plot/field_pictures.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/plot/channel_picture.h"

enum { MAX_SIDE = 1024 }; // in points

// Every nth cell of a slice, on rank 0.
static float *gather_slice(const txf_declaration *field, const txf_communicator *ranks, int z, int stride,
                           txf_error *error) {
    txf_box own = txf_box_intersect(txf_box_slab(field->whole, 2, z, z + 1), field->own);
    txf_box points = txf_box_subsample(txf_box_footprint(field->whole), stride),
            taken = txf_box_cells(own) ? txf_box_subsample(txf_box_footprint(own), stride) : (txf_box){0};
    size_t channels = (size_t)field->layout.channels, bytes = channels * sizeof(float);
    float *all = ranks->rank == 0 ? txf_allocate(txf_box_cells(points), bytes, error) : NULL,
          *values = txf_field_fetch(*field->slot, own, error);
    TXF_EACH_CELL(p, taken) {
        if (values)
            memmove(values + txf_box_index(taken, p) * channels,
                    values + txf_box_index(own, (int[]){p[0] * stride, p[1] * stride, z}) * channels, bytes);
    }
    txf_ranks_gather_boxes(ranks, taken, values, bytes, points, all, error);
    free(values);
    return all;
}

bool txf_field_pictures_write(const txf_registry *registry, const txf_communicator *ranks, int64_t steps,
                              const char *folder, txf_error *error) {
    const int *n = registry->domain.hi, z = n[2] / 2, stride = txf_divide_up(txf_max(n[0], n[1]), MAX_SIDE);
    const int width = txf_divide_up(n[0], stride), height = txf_divide_up(n[1], stride);
    char name[64], subtitle[128];
    int length =
        snprintf(subtitle, sizeof subtitle, "After %lld steps, %d × %d cells with x to the right and y up",
                 (long long)steps, n[0], n[1]);
    if (n[2] > 1) snprintf(subtitle + length, sizeof subtitle - (size_t)length, ", at z = %d", z);
    for (const txf_declaration *d = registry->first; d && !error->status; d = d->next) {
        float *values = d->in_output ? gather_slice(d, ranks, z, stride, error) : NULL;
        int channels = d->layout.channels;
        txf_channel_picture picture = {d->name, subtitle, width, height, 0, 0, channels, channels, values};
        snprintf(name, sizeof name, "field_%s.png", d->name);
        if (values && !error->status)
            txf_channel_picture_write(&picture, txf_path_join(folder, name).text, error);
        free(values);
    }
    return ranks->agree(ranks, error);
}
