#include "core/output/vtk.h"

#include <dirent.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

hid_t txf_vtk_begin(hid_t file, const txf_vtk_grid *grid) {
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

// The step in the name of one of its files, or -1.
static int64_t step_in(const char *name) {
    char *end = NULL;
    int64_t step = strncmp(name, "step_", 5) == 0 ? strtoll(name + 5, &end, 10) : -1;
    return end && strcmp(end, ".vtkhdf") == 0 ? step : -1;
}

// The folder is listed, since a resumed run may have had another interval before.
bool txf_vtk_index(const char *folder, int64_t last_step, double dt, txf_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(txf_vtk_series(folder).text, &entries, NULL, versionsort);
    json_t *files = json_array(), *index = json_pack("{ss so}", "file-series-version", "1.0", "files", files);
    for (int i = 0; i < count; i++) {
        int64_t step = step_in(entries[i]->d_name);
        if (step >= 0 && step <= last_step)
            json_array_append_new(files,
                                  json_pack("{ss sf}", "name", txf_path_join(SERIES, entries[i]->d_name).text,
                                            "time", (double)step * dt));
        free(entries[i]);
    }
    free(entries);
    txf_path path = txf_path_join(folder, "fields.vtkhdf.series");
    FILE *file = json_array_size(files) ? txf_file_create(path.text, error) : NULL;
    if (file) {
        json_dumpf(index, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        txf_file_close(file, path.text, error);
    }
    json_decref(index);
    return error->status == TXF_OK;
}
