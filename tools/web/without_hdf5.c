// What the site says to a case that needs HDF5. No voxel file opens, so the other functions are not reached.
#include "core/geometry/voxel_file.h"

txf_voxel_file *txf_voxel_file_open(const char *path, txf_error *error) {
    txf_error_set(error, TXF_BAD_INPUT, "a browser cannot read prepared voxels; use 'texelflow run'");
    return NULL;
}

bool txf_voxel_file_close(txf_voxel_file *file, txf_error *error) { return true; }

const txf_voxel_header *txf_voxel_file_header(const txf_voxel_file *file) { return NULL; }

bool txf_voxel_file_read(txf_voxel_file *file, int level, txf_box box, uint8_t *solid, txf_error *error) {
    return false;
}

bool txf_voxel_file_read_ground(txf_voxel_file *file, int level, int *ground, txf_error *error) {
    return false;
}
