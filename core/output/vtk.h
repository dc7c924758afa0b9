// What ParaView reads: VTKHDF 1.0 images, and the index of a series of them.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "core/base/file.h"
#include "core/base/hdf.h"

typedef struct txf_vtk_grid {
    int points[3];
    double origin[3], spacing;
    double along[2]; // its first axis in the world
} txf_vtk_grid;

// Returns the group for the points' datasets, which is closed with the file. `context` is a txf_vtk_grid.
hid_t txf_vtk_begin(hid_t file, const void *context);

// The file of a series for that step, and the folder that must exist for it.
txf_path txf_vtk_moment(const char *folder, int64_t step);
txf_path txf_vtk_series(const char *folder);

// The step of a series' file, given its path from the run's folder; or -1 for any other file.
int64_t txf_vtk_step_of(const char *name);

#define TXF_SERIES_INDEX "fields.vtkhdf.series"

// The index of those of `files` that belong to a series, if there are any. They are an object's keys, in the
// order of their steps. The step `zero` is at t = 0.
bool txf_vtk_index(const char *folder, json_t *files, int64_t zero, double dt, txf_error *error);
