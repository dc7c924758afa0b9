// Pictures of a user's field.
#pragma once

#include "core/parallel/communicator.h"
#include "core/plot/canvas.h"

// The middle slice with a colour bar for each channel, or a line plot if the field has one dimension. With
// `true_colour` the channels are grey or RGB from 0 to 1. `steps` is negative to leave them out of the
// caption. Every rank calls it, and only rank 0 gets the picture.
txf_canvas *txf_field_picture(const txf_declaration *field, const txf_communicator *ranks, int64_t steps,
                              bool true_colour, txf_error *error);

// Every `stride`th cell of a box, whose slices count from 0 in the result. Only rank 0 gets them, and frees
// them.
float *txf_field_gather(const txf_declaration *field, const txf_communicator *ranks, txf_box box, int stride,
                        txf_error *error);

static inline txf_box txf_middle_slice(txf_box box) {
    return txf_box_slab(box, 2, box.hi[2] / 2, box.hi[2] / 2 + 1);
}
