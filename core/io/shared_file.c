#include "core/io/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/hash.h"

static txf_box box_of(const txf_dataset *dataset) {
    return txf_box_of_size(dataset->cells[0], dataset->cells[1], dataset->cells[2]);
}

static size_t cell_bytes(const txf_dataset *dataset) {
    return (size_t)dataset->components * H5Tget_size(dataset->type);
}

int txf_shared_file_add(txf_shared_file *shared, txf_dataset dataset) {
    shared->datasets[shared->count] = dataset;
    return shared->count++;
}

double txf_shared_file_bytes(const txf_shared_file *shared) {
    double bytes = 0;
    for (const txf_dataset *d = shared->datasets; d < shared->datasets + shared->count; d++)
        bytes += (double)txf_box_cells(box_of(d)) * (double)cell_bytes(d);
    return bytes;
}

static void record_errno(txf_shared_file *shared, bool ok) {
    if (!ok && !shared->failure) shared->failure = errno ? errno : EIO;
}

// HDF5 cannot close a file that it has failed to write, so check the disk space first.
static void check_disk_space(txf_shared_file *shared, const char *draft) {
    off_t size = (off_t)(txf_shared_file_bytes(shared) + 65536); // with room for the metadata
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    record_errno(shared, file >= 0 && (fallocate(file, 0, 0, size) == 0 || errno == EOPNOTSUPP));
    if (file >= 0) close(file);
}

static void lay_out(txf_shared_file *shared, const char *draft) {
    hid_t access = txf_hdf_access(), properties = H5Pcreate(H5P_DATASET_CREATE);
    if (shared->durable) H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
    hid_t file = txf_hdf_create(draft, access), group = shared->begin(file, shared->context);
    record_errno(shared, group >= 0);
    for (int i = 0; i < shared->count; i++) {
        const txf_dataset *d = &shared->datasets[i];
        hid_t dataset = txf_hdf_create_dataset(group, d->name, d->type, d->cells, d->components, properties);
        shared->offsets[i] = H5Dget_offset(dataset);
        record_errno(shared, shared->offsets[i] != HADDR_UNDEF &&
                                 (!d->unit || txf_hdf_write_text(dataset, "units", d->unit)));
    }
    record_errno(shared, H5Fclose(file) >= 0);
    H5Pclose(properties);
    H5Pclose(access);
}

// The ranks reduce errno instead of agreeing on an error, since an agreed error ends their communication.
static bool all_succeeded(txf_shared_file *shared, txf_error *error) {
    double failure = shared->failure;
    if (shared->ranks->reduce(shared->ranks, TXF_MAXIMUM, &failure, 1, error) && failure == 0) return true;
    if (shared->ranks->rank == 0) remove(txf_path_temporary(shared->path.text).text);
    errno = (int)failure;
    return txf_cannot_write(shared->path.text, error);
}

bool txf_shared_file_create(txf_shared_file *shared, txf_error *error) {
    txf_path draft = txf_path_temporary(shared->path.text);
    if (shared->ranks->rank == 0) check_disk_space(shared, draft.text);
    if (shared->ranks->rank == 0 && !shared->failure) lay_out(shared, draft.text);
    if (!all_succeeded(shared, error) ||
        !shared->ranks->broadcast(shared->ranks, shared->offsets, sizeof shared->offsets, error))
        return false;
    shared->descriptor = open(draft.text, O_WRONLY);
    record_errno(shared, shared->descriptor >= 0);
    return true;
}

static void write_at(txf_shared_file *shared, const char *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size && !shared->failure;) {
        ssize_t written = pwrite(shared->descriptor, bytes + done, size - done, (off_t)(offset + done));
        record_errno(shared, written > 0);
        done += (size_t)written;
    }
}

void txf_shared_file_write(txf_shared_file *shared, int dataset, txf_box box, const void *values) {
    const txf_dataset *d = &shared->datasets[dataset];
    // Full rows are contiguous in the file, and so are full slices, so they take one write.
    txf_box starts = box;
    size_t run = cell_bytes(d);
    for (int axis = 0; axis < 3; axis++) {
        run *= (size_t)txf_box_size(box, axis);
        starts.hi[axis] = starts.lo[axis] + 1;
        if (txf_box_size(box, axis) < d->cells[axis]) break;
    }
    TXF_EACH_CELL(start, starts) {
        write_at(shared, (const char *)values + txf_box_index(box, start) * cell_bytes(d), run,
                 shared->offsets[dataset] + txf_box_index(box_of(d), start) * cell_bytes(d));
    }
}

uint64_t txf_shared_file_write_field(txf_shared_file *shared, int dataset, const txf_declaration *field,
                                     txf_error *error) {
    uint64_t checksum = 0;
    TXF_EACH_SLAB(slab, field->own) {
        float *values = shared->failure || error->status ? NULL : txf_field_fetch(*field->slot, slab, error);
        if (!values) break;
        txf_shared_file_write(shared, dataset, txf_box_from(slab, field->whole.lo), values);
        checksum += txf_hash_cells(field->whole, slab, 0, field->layout.channels, values);
        free(values);
    }
    return checksum;
}

bool txf_shared_file_finish(txf_shared_file *shared, txf_error *error) {
    if (shared->descriptor >= 0) {
        record_errno(shared, !shared->durable || fsync(shared->descriptor) == 0);
        record_errno(shared, close(shared->descriptor) == 0);
    }
    if (!all_succeeded(shared, error)) return false;
    record_errno(shared, shared->ranks->rank != 0 ||
                             rename(txf_path_temporary(shared->path.text).text, shared->path.text) == 0);
    return all_succeeded(shared, error);
}
