// The solid cells of a prepared case, in an HDF5 file. docs/outputs.md gives the format.
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "core/base/level.h"
#include "core/geometry/frame.h"

typedef struct txf_voxel_file txf_voxel_file;

typedef struct txf_voxel_header {
    txf_frame frame;
    int buildings;
    double tallest;
    double relief; // of the terrain; if it is not 0, the file also has the ground
    txf_nest nest;
    int view_level; // as in the case
} txf_voxel_header;

// Slices are compressed in groups of this many, so that is how many to write at a time.
enum { TXF_VOXEL_SLICES = 16 };

txf_voxel_file *txf_voxel_file_create(const char *path, const txf_voxel_header *header, txf_error *error);
txf_voxel_file *txf_voxel_file_open(const char *path, txf_error *error);

// Accepts NULL. It can fail only for a file that was created.
bool txf_voxel_file_close(txf_voxel_file *file, txf_error *error);

const txf_voxel_header *txf_voxel_file_header(const txf_voxel_file *file);

bool txf_voxel_file_write(txf_voxel_file *file, int level, txf_box box, const uint8_t *solid,
                          txf_error *error);
bool txf_voxel_file_read(txf_voxel_file *file, int level, txf_box box, uint8_t *solid, txf_error *error);

// The cells of ground in every column.
bool txf_voxel_file_write_ground(txf_voxel_file *file, int level, const int *ground, txf_error *error);
bool txf_voxel_file_read_ground(txf_voxel_file *file, int level, int *ground, txf_error *error);
