#include "core/io/vtk_levels.h"

#include <stdlib.h>
#include <string.h>

#include "core/io/shared_file.h"

typedef struct contents {
    const txf_vtk_level *levels;
    int count;
    const char *path;
} contents;

// The reader goes through a group's members in the order of their creation.
static hid_t create_ordered_group(hid_t owner, const char *name) {
    hid_t properties = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    hid_t group = H5Gcreate2(owner, name, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Pclose(properties);
    return group;
}

// Blanks the covered points but for the first layer, whose cells bridge the gap to the finer level's points.
static bool blank(hid_t points, const txf_vtk_level *level) {
    enum { HIDDEN_POINT = 2 };
    txf_box all = txf_box_subsample(level->image.domain, level->image.stride),
            hidden = txf_box_subsample(level->covered, level->image.stride);
    for (int axis = 0; axis < 3; axis++)
        hidden = txf_box_slab(hidden, axis, hidden.lo[axis] + (hidden.lo[axis] > 0),
                              hidden.hi[axis] - (hidden.hi[axis] < all.hi[axis]));
    if (!txf_box_cells(hidden)) return true;
    hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(properties, 3, (hsize_t[]){1, (hsize_t)all.hi[1], (hsize_t)all.hi[0]});
    H5Pset_deflate(properties, 1);
    hid_t dataset = txf_hdf_create_dataset(points, "vtkGhostType", H5T_NATIVE_UINT8, all.hi, 1, properties);
    H5Pclose(properties);
    uint8_t *flags = malloc(txf_box_cells(hidden));
    bool ok = flags && txf_hdf_write_box(dataset, H5T_NATIVE_UINT8, hidden,
                                         memset(flags, HIDDEN_POINT, txf_box_cells(hidden)));
    free(flags);
    return ok;
}

static bool add_block(hid_t root, hid_t assembly, const contents *c, int number) {
    const txf_vtk_level *level = &c->levels[number];
    char name[32];
    snprintf(name, sizeof name, "level_%d", number);
    hid_t block = create_ordered_group(root, name), points = txf_vtk_describe(&level->image, block);
    txf_path file = txf_vtk_level_path(c->path, number);
    bool ok =
        txf_hdf_write_attribute(block, "Index", H5T_NATIVE_INT, 1, &number) && blank(points, level) &&
        H5Lcreate_soft(txf_path_join("/VTKHDF", name).text, assembly, name, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    for (const txf_vtk_array *a = level->image.arrays; ok && a < level->image.arrays + level->image.count;
         a++)
        ok = H5Lcreate_external(basename(file.text), txf_path_join("/VTKHDF/PointData", a->name).text, points,
                                a->name, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    return ok;
}

static hid_t begin(hid_t file, const void *context) {
    const contents *c = context;
    hid_t root = create_ordered_group(file, "VTKHDF"), assembly = create_ordered_group(root, "Assembly");
    bool ok = txf_hdf_write_attribute(root, "Version", H5T_NATIVE_INT, 2, (int[]){2, 1}) &&
              txf_hdf_write_text(root, "Type", "MultiBlockDataSet");
    for (int i = 0; ok && i < c->count; i++) ok = add_block(root, assembly, c, i);
    return ok ? root : H5I_INVALID_HID;
}

bool txf_vtk_levels_write(const txf_vtk_level *levels, int count, const txf_communicator *ranks,
                          const char *path, txf_error *error) {
    txf_shared_file shared = {ranks, txf_vtk_levels_path(path), .begin = begin,
                              .context = &(contents){levels, count, path}};
    return txf_shared_file_create(&shared, error) && txf_shared_file_finish(&shared, error);
}
