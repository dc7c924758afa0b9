// Thin wrappers for the HDF5 calls that field files need. Dimensions are z, y, x and then components. Every
// function passes an invalid handle on as a failure, so a caller may check once at the end.
#pragma once

#include <hdf5.h>

#include "core/base/box.h"

// These also stop HDF5 from printing its own errors.
hid_t txf_hdf_access(void); // file access properties under which closing a file closes all its objects
hid_t txf_hdf_create(const char *path, hid_t access);
hid_t txf_hdf_open(const char *path);

bool txf_hdf_write_attribute(hid_t owner, const char *name, hid_t type, int count, const void *values);
bool txf_hdf_write_text(hid_t owner, const char *name, const char *text);

// False unless the attribute has exactly that many values.
bool txf_hdf_read_attribute(hid_t owner, const char *name, hid_t type, int count, void *values);

// A dataset with one component has no fourth dimension.
hid_t txf_hdf_create_dataset(hid_t owner, const char *name, hid_t type, const int cells[3], int components,
                             hid_t properties);

// What a dataset was created with.
bool txf_hdf_shape(hid_t dataset, int cells[3], int *components);

bool txf_hdf_write_box(hid_t dataset, hid_t type, txf_box box, const void *values);
bool txf_hdf_read_box(hid_t dataset, hid_t type, txf_box box, void *values);
