// The volume of a running case for its pictures in 3D. Each point is from the finest level that has it.
#pragma once

#include "core/case/model.h"
#include "core/simulation/downsample.h"

typedef struct txf_view_volume {
    const txf_case *c;
    txf_grid grid;
    txf_downsample levels[TXF_MAX_LEVELS];
    txf_volume parts[TXF_MAX_LEVELS];
} txf_view_volume;

// `tracer` names the field to take the concentration from.
void txf_view_volume_init(txf_view_volume *self, const txf_model *model, const txf_solver *solver,
                          double max_points, const char *tracer);

// As txf_downsample_take.
bool txf_view_volume_take(txf_view_volume *self, txf_volume *volume, txf_error *error);

// Accepts one that is all zeros.
void txf_view_volume_free(txf_view_volume *self);
