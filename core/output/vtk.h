// What ParaView reads: VTKHDF 1.0 images, and the index of a series of them.
#pragma once

#include <stdint.h>

#include "core/base/file.h"
#include "core/base/hdf.h"

typedef struct txf_vtk_grid {
    int points[3];
    double origin[3], spacing;
    double along[2]; // its first axis in the world
} txf_vtk_grid;

// Returns the group for the points' datasets, which is closed with the file.
hid_t txf_vtk_begin(hid_t file, const txf_vtk_grid *grid);

// The file of a series for that step, and the folder that must exist for it.
txf_path txf_vtk_moment(const char *folder, int64_t step);
txf_path txf_vtk_series(const char *folder);

// Of the series' files up to that step, if there are any.
bool txf_vtk_index(const char *folder, int64_t last_step, double dt, txf_error *error);
