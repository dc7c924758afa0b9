#include "core/base/hdf.h"

#include <string.h>

static void configure_library(void) {
    // At exit HDF5 would try again to close a file that a full disk kept open, and crash.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

hid_t txf_hdf_access(void) {
    configure_library();
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    return access;
}

hid_t txf_hdf_create(const char *path, hid_t access) {
    configure_library();
    return H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
}

hid_t txf_hdf_open(const char *path) {
    configure_library();
    return H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
}

static bool write_attribute(hid_t owner, const char *name, hid_t type, hid_t space, const void *values) {
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, values) >= 0;
    H5Aclose(attribute);
    H5Sclose(space);
    return ok;
}

bool txf_hdf_write_attribute(hid_t owner, const char *name, hid_t type, int count, const void *values) {
    return write_attribute(owner, name, type, H5Screate_simple(1, (hsize_t[]){(hsize_t)count}, NULL), values);
}

bool txf_hdf_write_text(hid_t owner, const char *name, const char *text) {
    hid_t type = H5Tcopy(H5T_C_S1);
    bool ok = H5Tset_size(type, strlen(text)) >= 0 && H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0 &&
              write_attribute(owner, name, type, H5Screate(H5S_SCALAR), text);
    H5Tclose(type);
    return ok;
}

bool txf_hdf_read_attribute(hid_t owner, const char *name, hid_t type, int count, void *values) {
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool ok = H5Sget_simple_extent_npoints(space) == count && H5Aread(attribute, type, values) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return ok;
}

hid_t txf_hdf_create_dataset(hid_t owner, const char *name, hid_t type, const int cells[3], int components,
                             hid_t properties) {
    hsize_t size[] = {(hsize_t)cells[2], (hsize_t)cells[1], (hsize_t)cells[0], (hsize_t)components};
    hid_t space = H5Screate_simple(components > 1 ? 4 : 3, size, NULL);
    hid_t dataset = H5Dcreate2(owner, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Sclose(space);
    return dataset;
}

bool txf_hdf_shape(hid_t dataset, int cells[3], int *components) {
    hid_t space = H5Dget_space(dataset);
    hsize_t size[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space);
    for (int axis = 0; axis < 3; axis++) cells[axis] = (int)size[2 - axis];
    *components = rank == 4 ? (int)size[3] : 1;
    return rank == 3 || rank == 4;
}

// Writes `from` if it is given, and else reads into `to`.
static bool transfer_box(hid_t dataset, hid_t type, txf_box box, const void *from, void *to) {
    hid_t in_file = H5Dget_space(dataset);
    hsize_t start[H5S_MAX_RANK] = {0}, count[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(in_file, count, NULL);
    for (int axis = 0; axis < 3; axis++) {
        start[2 - axis] = (hsize_t)box.lo[axis];
        count[2 - axis] = (hsize_t)txf_box_size(box, axis);
    }
    hid_t in_memory = H5Screate_simple(rank, count, NULL);
    bool ok = H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
              (from ? H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, from)
                    : H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, to)) >= 0;
    H5Sclose(in_memory);
    H5Sclose(in_file);
    return ok;
}

bool txf_hdf_write_box(hid_t dataset, hid_t type, txf_box box, const void *values) {
    return transfer_box(dataset, type, box, values, NULL);
}

bool txf_hdf_read_box(hid_t dataset, hid_t type, txf_box box, void *values) {
    return transfer_box(dataset, type, box, NULL, values);
}
