#include "core/scene/voxel_file.h"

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
    };
    bool ok = true;
    for (int i = 0; ok && i < TXF_COUNT(attributes); i++)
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

txf_voxel_file *txf_voxel_file_create(const char *path, const txf_voxel_header *header, txf_error *error) {
    txf_voxel_file *self = allocate(path, error);
    if (!self) return NULL;
    self->header = *header;
    self->file = txf_hdf_create(path, H5P_DEFAULT);
    const int *cells = header->frame.cells;
    hsize_t chunk[] = {(hsize_t)txf_min(cells[2], TXF_VOXEL_SLICES), (hsize_t)txf_min(cells[1], 64),
                       (hsize_t)txf_min(cells[0], 64)};
    hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(properties, 3, chunk);
    H5Pset_deflate(properties, 4);
    H5Pset_fletcher32(properties);
    self->solid = txf_hdf_create_dataset(self->file, "solid", H5T_STD_U8LE, cells, 1, properties);
    H5Pclose(properties);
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
