#include "core/geometry/voxel_file.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/hdf.h"

enum { FORMAT = 2 }; // which adds the nested levels

struct txf_voxel_file {
    txf_path path;
    txf_voxel_header header;
    hid_t file, solid[TXF_MAX_LEVELS];
};

static txf_box cells_of(const txf_voxel_file *self, int level) {
    txf_box box = {0};
    txf_nest_level(&self->header.nest, self->header.frame.cells, level, box.hi);
    return box;
}

static txf_path name_of(const char *dataset, int level) {
    txf_path name;
    snprintf(name.text, sizeof name.text, level ? "%s_%d" : "%s", dataset, level);
    return name;
}

static txf_voxel_file *allocate(const char *path, txf_error *error) {
    txf_voxel_file *self = txf_allocate(1, sizeof *self, error);
    if (self) snprintf(self->path.text, sizeof self->path.text, "%s", path);
    return self;
}

static bool transfer_header(txf_voxel_file *self, bool writing) {
    txf_frame *frame = &self->header.frame;
    const struct {
        const char *name;
        hid_t type;
        int count;
        void *values;
    } attributes[] = {
        {"cell_m", H5T_NATIVE_DOUBLE, 1, &frame->cell},
        {"cells", H5T_NATIVE_INT, 3, frame->cells},
        {"centre_m", H5T_NATIVE_DOUBLE, 2, frame->centre},
        {"along", H5T_NATIVE_DOUBLE, 2, frame->along},
        {"buildings", H5T_NATIVE_INT, 1, &self->header.buildings},
        {"tallest_m", H5T_NATIVE_DOUBLE, 1, &self->header.tallest},
        {"relief_m", H5T_NATIVE_DOUBLE, 1, &self->header.relief},
    };
    bool ok = true, flat = writing ? self->header.relief == 0 : H5Aexists(self->file, "relief_m") == 0;
    for (int i = 0; ok && i < TXF_COUNT(attributes) - flat; i++)
        ok = writing ? txf_hdf_write_attribute(self->file, attributes[i].name, attributes[i].type,
                                               attributes[i].count, attributes[i].values)
                     : txf_hdf_read_attribute(self->file, attributes[i].name, attributes[i].type,
                                              attributes[i].count, attributes[i].values);
    return ok;
}

// The number of boxes, the view's level, and then the corners of each box.
static bool transfer_nest(txf_voxel_file *self, bool writing) {
    enum { COUNT = 2 + 6 * (TXF_MAX_LEVELS - 1) };
    txf_nest *nest = &self->header.nest;
    int numbers[COUNT] = {nest->count, self->header.view_level};
    memcpy(numbers + 2, nest->boxes, sizeof nest->boxes);
    if (writing) return txf_hdf_write_attribute(self->file, "nest", H5T_NATIVE_INT, COUNT, numbers);
    if (!txf_hdf_read_attribute(self->file, "nest", H5T_NATIVE_INT, COUNT, numbers) || numbers[0] < 0 ||
        numbers[0] >= TXF_MAX_LEVELS)
        return false;
    nest->count = numbers[0];
    self->header.view_level = numbers[1];
    memcpy(nest->boxes, numbers + 2, sizeof nest->boxes);
    return true;
}

static bool cannot_write(const txf_voxel_file *self, txf_error *error) {
    return txf_cannot_write(self->path.text, error);
}

static bool damaged(const txf_voxel_file *self, txf_error *error) {
    return txf_fail(error, TXF_BAD_INPUT, "%s is damaged, or was not written by 'texelflow prepare'",
                    self->path.text);
}

static hid_t create_dataset(const txf_voxel_file *self, const char *name, hid_t type, txf_box box) {
    const int *cells = box.hi;
    hsize_t chunk[] = {(hsize_t)txf_min(cells[2], TXF_VOXEL_SLICES), (hsize_t)txf_min(cells[1], 64),
                       (hsize_t)txf_min(cells[0], 64)};
    hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(properties, 3, chunk);
    H5Pset_deflate(properties, 4);
    H5Pset_fletcher32(properties);
    hid_t dataset = txf_hdf_create_dataset(self->file, name, type, cells, 1, properties);
    H5Pclose(properties);
    return dataset;
}

txf_voxel_file *txf_voxel_file_create(const char *path, const txf_voxel_header *header, txf_error *error) {
    txf_voxel_file *self = allocate(path, error);
    if (!self) return NULL;
    self->header = *header;
    self->file = txf_hdf_create(path, H5P_DEFAULT);
    bool ok = true;
    for (int level = 0; level <= header->nest.count; level++) {
        self->solid[level] =
            create_dataset(self, name_of("solid", level).text, H5T_STD_U8LE, cells_of(self, level));
        ok &= self->solid[level] >= 0;
    }
    if (ok && txf_hdf_write_attribute(self->file, "format", H5T_NATIVE_INT, 1, &(int){FORMAT}) &&
        transfer_header(self, true) && transfer_nest(self, true))
        return self;
    cannot_write(self, error);
    txf_voxel_file_close(self, error);
    return NULL;
}

static bool open_datasets(txf_voxel_file *self) {
    for (int level = 0, cells[3], components; level <= self->header.nest.count; level++) {
        self->solid[level] = H5Dopen2(self->file, name_of("solid", level).text, H5P_DEFAULT);
        if (!txf_hdf_shape(self->solid[level], cells, &components) || components != 1) return false;
    }
    return true;
}

txf_voxel_file *txf_voxel_file_open(const char *path, txf_error *error) {
    txf_voxel_file *self = allocate(path, error);
    if (!self) return NULL;
    self->file = txf_hdf_open(path);
    int format = 0;
    if (txf_hdf_read_attribute(self->file, "format", H5T_NATIVE_INT, 1, &format) && format > FORMAT)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s has format %d, and this texelflow reads up to %d; use a newer one", path, format,
                      FORMAT);
    else if (format >= 1 && transfer_header(self, false) && (format == 1 || transfer_nest(self, false)) &&
             open_datasets(self))
        return self;
    damaged(self, error);
    txf_voxel_file_close(self, error);
    return NULL;
}

bool txf_voxel_file_close(txf_voxel_file *file, txf_error *error) {
    if (!file) return true;
    bool flushed = true;
    for (int level = 0; level <= file->header.nest.count; level++)
        flushed &= H5Dclose(file->solid[level]) >= 0;
    bool closed = H5Fclose(file->file) >= 0;
    bool ok = (flushed && closed) || cannot_write(file, error);
    free(file);
    return ok;
}

const txf_voxel_header *txf_voxel_file_header(const txf_voxel_file *file) { return &file->header; }

bool txf_voxel_file_write(txf_voxel_file *file, int level, txf_box box, const uint8_t *solid,
                          txf_error *error) {
    return txf_hdf_write_box(file->solid[level], H5T_NATIVE_UINT8, box, solid) || cannot_write(file, error);
}

bool txf_voxel_file_read(txf_voxel_file *file, int level, txf_box box, uint8_t *solid, txf_error *error) {
    return txf_hdf_read_box(file->solid[level], H5T_NATIVE_UINT8, box, solid) || damaged(file, error);
}

bool txf_voxel_file_write_ground(txf_voxel_file *file, int level, const int *ground, txf_error *error) {
    txf_box plan = txf_box_footprint(cells_of(file, level));
    hid_t dataset = create_dataset(file, name_of("ground", level).text, H5T_STD_I32LE, plan);
    bool written = txf_hdf_write_box(dataset, H5T_NATIVE_INT, plan, ground);
    return (H5Dclose(dataset) >= 0 && written) || cannot_write(file, error);
}

bool txf_voxel_file_read_ground(txf_voxel_file *file, int level, int *ground, txf_error *error) {
    txf_box domain = cells_of(file, level), plan = txf_box_footprint(domain);
    hid_t dataset = H5Dopen2(file->file, name_of("ground", level).text, H5P_DEFAULT);
    int cells[3], components;
    bool ok = txf_hdf_shape(dataset, cells, &components) && components == 1 &&
              txf_hdf_read_box(dataset, H5T_NATIVE_INT, plan, ground);
    H5Dclose(dataset);
    for (size_t i = 0; ok && i < txf_box_cells(plan); i++) ok = ground[i] >= 0 && ground[i] <= domain.hi[2];
    return ok || damaged(file, error);
}
