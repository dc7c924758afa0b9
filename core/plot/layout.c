// The picture that `check` draws.
#include <stdlib.h>

#include "core/plot/map_picture.h"

// Finds the height of each column's top solid cell, and returns the greatest.
static double find_tops(const txf_case *c, float *tops, txf_error *error) {
    txf_box domain = txf_frame_box(&c->frame);
    size_t columns = txf_box_cells(txf_box_footprint(domain));
    uint8_t *solid = txf_allocate(columns, TXF_VOXEL_SLICES, error);
    double greatest = 0;
    for (int z = 0; solid && z < domain.hi[2]; z += TXF_VOXEL_SLICES) {
        txf_box slab = txf_box_intersect(domain, txf_box_slab(domain, 2, z, z + TXF_VOXEL_SLICES));
        if (!txf_solids_read(&c->solids, slab, solid, error)) break;
        const uint8_t *next = solid;
        for (int top = z + 1; top <= slab.hi[2]; top++)
            for (size_t i = 0; i < columns; i++)
                if (*next++) tops[i] = (float)(greatest = top * c->frame.cell);
    }
    free(solid);
    return greatest;
}

bool txf_layout_picture_write(const txf_case *c, const char *path, txf_error *error) {
    size_t columns = txf_box_cells(txf_box_footprint(txf_frame_box(&c->frame)));
    float *tops = txf_allocate(columns, sizeof *tops, error);
    txf_map_slice slice = {.frame = &c->frame, .solid = txf_allocate(columns, 1, error)};
    if (tops && slice.solid) {
        char subtitle[128];
        snprintf(subtitle, sizeof subtitle, "%d x %d x %d cells of %g m", c->frame.cells[0],
                 c->frame.cells[1], c->frame.cells[2], c->frame.cell);
        txf_map map = {.c = c,
                       .title = "The height of the solid cells",
                       .subtitle = subtitle,
                       .slice = &slice,
                       .values = tops,
                       .scale = txf_scale_for_height(find_tops(c, tops, error)),
                       .building = 0xeeeeea,
                       .is_layout = true};
        for (size_t i = 0; i < columns; i++) slice.solid[i] = tops[i] == 0; // bare floor: the plain colour
        if (!error->status) txf_picture_write(&map, path, error);
    }
    txf_map_slice_free(&slice);
    free(tops);
    return error->status == TXF_OK;
}
