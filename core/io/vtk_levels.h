// The file from which ParaView opens all nested levels: a VTKHDF multi-block data set. Its arrays are
// external links into the levels' own files, so it is small.
#pragma once

#include "core/io/vtk.h"

typedef struct txf_vtk_level {
    txf_vtk_image image;
    txf_box covered; // the cells that a finer level shows
} txf_vtk_level;

// `path` is that of the finest level's file. Every rank calls it.
bool txf_vtk_levels_write(const txf_vtk_level *levels, int count, const txf_communicator *ranks,
                          const char *path, txf_error *error);
