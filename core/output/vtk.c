#include "core/output/vtk.h"

#include <inttypes.h>

#include <stdlib.h>
#include <string.h>

hid_t txf_vtk_begin(hid_t file, const void *context) {
    const txf_vtk_grid *grid = context;
    const double *along = grid->along, side = grid->spacing;
    const int *n = grid->points;
    // The columns of this matrix are the lattice's axes in the world.
    const double direction[] = {along[0], 0 - along[1], 0, along[1], along[0], 0, 0, 0, 1};
    hid_t group = H5Gcreate2(file, "VTKHDF", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = txf_hdf_write_attribute(group, "Version", H5T_NATIVE_INT, 2, (int[]){1, 0}) &&
              txf_hdf_write_text(group, "Type", "ImageData") &&
              txf_hdf_write_attribute(group, "WholeExtent", H5T_NATIVE_INT, 6,
                                      (int[]){0, n[0] - 1, 0, n[1] - 1, 0, n[2] - 1}) &&
              txf_hdf_write_attribute(group, "Origin", H5T_NATIVE_DOUBLE, 3, grid->origin) &&
              txf_hdf_write_attribute(group, "Spacing", H5T_NATIVE_DOUBLE, 3, (double[]){side, side, side}) &&
              txf_hdf_write_attribute(group, "Direction", H5T_NATIVE_DOUBLE, 9, direction);
    hid_t points = H5Gcreate2(group, "PointData", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Gclose(group);
    return ok ? points : H5I_INVALID_HID;
}

static const char SERIES[] = "series";

txf_path txf_vtk_series(const char *folder) { return txf_path_join(folder, SERIES); }

txf_path txf_vtk_moment(const char *folder, int64_t step) {
    char name[64];
    snprintf(name, sizeof name, "step_%09" PRId64 ".vtkhdf", step);
    return txf_path_join(txf_vtk_series(folder).text, name);
}

int64_t txf_vtk_step_of(const char *name) {
    static const char PREFIX[] = "series/step_";
    char *end = NULL;
    int64_t step = strncmp(name, PREFIX, strlen(PREFIX)) == 0 ? strtoll(name + strlen(PREFIX), &end, 10) : -1;
    return end && strcmp(end, ".vtkhdf") == 0 ? step : -1;
}

bool txf_vtk_index(const char *folder, json_t *files, int64_t zero, double dt, txf_error *error) {
    json_t *moments = json_array(),
           *index = json_pack("{ss so}", "file-series-version", "1.0", "files", moments), *unused;
    const char *name;
    json_object_foreach(files, name, unused) {
        int64_t step = txf_vtk_step_of(name);
        if (step >= 0)
            json_array_append_new(moments,
                                  json_pack("{ss sf}", "name", name, "time", (double)(step - zero) * dt));
    }
    txf_path path = txf_path_join(folder, TXF_SERIES_INDEX);
    FILE *file = json_array_size(moments) ? txf_file_create(path.text, error) : NULL;
    if (file) {
        json_dumpf(index, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        txf_file_close(file, path.text, error);
    }
    json_decref(index);
    return error->status == TXF_OK;
}
