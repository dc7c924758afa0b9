// The picture that `check` draws.
#include <stdlib.h>

#include "core/plot/map_picture.h"

// Puts the height of each column's top solid cell in the slice's first statistic, and returns the greatest.
static double find_tops(txf_map_slice *slice, txf_error *error) {
    const txf_frame *frame = &slice->level->frame;
    txf_box all = txf_frame_box(frame);
    size_t columns = txf_map_slice_columns(slice);
    float *tops = slice->statistics[0] = txf_allocate(columns, sizeof *tops, error);
    slice->solid = tops ? txf_allocate(columns, 1, error) : NULL;
    uint8_t *solid = slice->solid ? txf_allocate(columns, TXF_VOXEL_SLICES, error) : NULL;
    double greatest = 0;
    for (int z = 0; solid && z < all.hi[2]; z += TXF_VOXEL_SLICES) {
        txf_box slab = txf_box_intersect(all, txf_box_slab(all, 2, z, z + TXF_VOXEL_SLICES));
        if (!txf_solids_read(slice->level, slab, solid, error)) break;
        const uint8_t *next = solid;
        for (int top = z + 1; top <= slab.hi[2]; top++)
            for (size_t i = 0; i < columns; i++)
                if (*next++) tops[i] = (float)(greatest = top * frame->cell);
    }
    for (size_t i = 0; solid && i < columns; i++)
        slice->solid[i] = tops[i] == 0; // bare floor: the plain colour
    free(solid);
    return greatest;
}

// A column that reaches the top of a level has the height that the coarser level gives it.
static void extend_tops(txf_map_slice *slice) {
    const txf_frame *frame = &slice->level->frame;
    txf_box plan = txf_box_footprint(txf_frame_box(frame));
    TXF_EACH_CELL(column, plan) {
        float *top = &slice->statistics[0][txf_box_index(plan, column)];
        double at[] = {column[0] + 0.5, column[1] + 0.5, 0};
        if (*top < (float)(frame->cells[2] * frame->cell)) continue;
        txf_frame_convert(frame, &slice->coarser->level->frame, at, at);
        *top = slice->coarser->statistics[0][txf_map_slice_column(slice->coarser, at)];
    }
}

bool txf_layout_picture_write(const txf_case *c, const char *path, txf_error *error) {
    txf_map_slice slices[TXF_MAX_LEVELS] = {0};
    double greatest = 0;
    for (int i = c->nest.count; i >= 0 && !error->status; i--) {
        slices[i] = (txf_map_slice){&c->solids[i], .coarser = i < c->nest.count ? &slices[i + 1] : NULL};
        greatest = fmax(greatest, find_tops(&slices[i], error));
        if (slices[i].coarser && slices[i].solid) extend_tops(&slices[i]);
    }
    char subtitle[128];
    txf_frame last = txf_case_level_frame(c, c->nest.count, c->nest.count);
    snprintf(subtitle, sizeof subtitle, "%d x %d x %d cells of %g m%s", last.cells[0], last.cells[1],
             last.cells[2], last.cell, c->nest.count ? ", and finer ones in the boxes" : "");
    txf_map map = {.c = c,
                   .title = "The height of the solid cells",
                   .subtitle = subtitle,
                   .slice = slices,
                   .area = c->frame,
                   .scale = txf_scale_for_height(greatest),
                   .building = 0xeeeeea,
                   .is_layout = true};
    if (!error->status) txf_picture_write(&map, path, error);
    for (int i = 0; i <= c->nest.count; i++) {
        slices[i].coarser = NULL;
        txf_map_slice_free(&slices[i]);
    }
    return error->status == TXF_OK;
}
