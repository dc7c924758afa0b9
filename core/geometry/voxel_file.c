#include "core/geometry/voxel_file.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/hdf.h"

static const int FORMAT = 1;

struct txf_voxel_file {
    txf_path path;
    txf_voxel_header header;
    hid_t file, solid;
};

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

static bool cannot_write(const txf_voxel_file *self, txf_error *error) {
    return txf_cannot_write(self->path.text, error);
}

static bool damaged(const txf_voxel_file *self, txf_error *error) {
    return txf_fail(error, TXF_BAD_INPUT, "%s is damaged, or was not written by 'texelflow prepare'",
                    self->path.text);
}

static hid_t create_dataset(const txf_voxel_file *self, const char *name, hid_t type, const int cells[3]) {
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
    self->solid = create_dataset(self, "solid", H5T_STD_U8LE, txf_frame_box(&header->frame).hi);
    if (self->solid >= 0 && txf_hdf_write_attribute(self->file, "format", H5T_NATIVE_INT, 1, &FORMAT) &&
        transfer_header(self, true))
        return self;
    cannot_write(self, error);
    txf_voxel_file_close(self, error);
    return NULL;
}

txf_voxel_file *txf_voxel_file_open(const char *path, txf_error *error) {
    txf_voxel_file *self = allocate(path, error);
    if (!self) return NULL;
    self->file = txf_hdf_open(path);
    self->solid = H5Dopen2(self->file, "solid", H5P_DEFAULT);
    int cells[3], components, format = 0;
    if (txf_hdf_read_attribute(self->file, "format", H5T_NATIVE_INT, 1, &format) && format > FORMAT)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s has format %d, and this texelflow reads up to %d; use a newer one", path, format,
                      FORMAT);
    else if (format == FORMAT && txf_hdf_shape(self->solid, cells, &components) && components == 1 &&
             transfer_header(self, false))
        return self;
    damaged(self, error);
    txf_voxel_file_close(self, error);
    return NULL;
}

bool txf_voxel_file_close(txf_voxel_file *file, txf_error *error) {
    if (!file) return true;
    bool flushed = H5Dclose(file->solid) >= 0, closed = H5Fclose(file->file) >= 0;
    bool ok = (flushed && closed) || cannot_write(file, error);
    free(file);
    return ok;
}

const txf_voxel_header *txf_voxel_file_header(const txf_voxel_file *file) { return &file->header; }

bool txf_voxel_file_write(txf_voxel_file *file, txf_box box, const uint8_t *solid, txf_error *error) {
    return txf_hdf_write_box(file->solid, H5T_NATIVE_UINT8, box, solid) || cannot_write(file, error);
}

bool txf_voxel_file_read(txf_voxel_file *file, txf_box box, uint8_t *solid, txf_error *error) {
    return txf_hdf_read_box(file->solid, H5T_NATIVE_UINT8, box, solid) || damaged(file, error);
}

bool txf_voxel_file_write_ground(txf_voxel_file *file, const int *ground, txf_error *error) {
    txf_box plan = txf_box_footprint(txf_frame_box(&file->header.frame));
    hid_t dataset = create_dataset(file, "ground", H5T_STD_I32LE, plan.hi);
    bool written = txf_hdf_write_box(dataset, H5T_NATIVE_INT, plan, ground);
    return (H5Dclose(dataset) >= 0 && written) || cannot_write(file, error);
}

bool txf_voxel_file_read_ground(txf_voxel_file *file, int *ground, txf_error *error) {
    txf_box domain = txf_frame_box(&file->header.frame), plan = txf_box_footprint(domain);
    hid_t dataset = H5Dopen2(file->file, "ground", H5P_DEFAULT);
    int cells[3], components;
    bool ok = txf_hdf_shape(dataset, cells, &components) && components == 1 &&
              txf_hdf_read_box(dataset, H5T_NATIVE_INT, plan, ground);
    H5Dclose(dataset);
    for (size_t i = 0; ok && i < txf_box_cells(plan); i++) ok = ground[i] >= 0 && ground[i] <= domain.hi[2];
    return ok || damaged(file, error);
}
