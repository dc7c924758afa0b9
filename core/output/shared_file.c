#include "core/output/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

// A disk that fills under parallel HDF5 can leave ranks waiting for each other, so try the room first.
static void try_room(const txf_shared_file *shared, txf_error *error) {
    const double structure = 65536;
    int draft = open(txf_path_of_draft(shared->path.text).text, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (draft < 0 || (fallocate(draft, 0, 0, (off_t)(shared->bytes + structure)) != 0 && errno != EOPNOTSUPP))
        txf_cannot_write(shared->path.text, error);
    if (draft >= 0) close(draft);
}

static bool sync_to_disk(const char *path) {
    int file = open(path, O_RDONLY);
    bool ok = file >= 0 && fsync(file) == 0;
    if (file >= 0) close(file);
    return ok;
}

static bool publish(const txf_shared_file *shared, txf_error *error) {
    txf_path path = shared->path;
    bool whole = shared->ranks->agree(shared->ranks, error);
    if (shared->ranks->rank == 0) {
        if (whole && shared->durable && !sync_to_disk(txf_path_of_draft(path.text).text))
            txf_cannot_write(path.text, error);
        if (txf_file_publish(path.text, error) && shared->durable) sync_to_disk(dirname(path.text));
    }
    return shared->ranks->agree(shared->ranks, error);
}

bool txf_shared_file_create(txf_shared_file *shared, txf_error *error) {
    const txf_communicator *ranks = shared->ranks;
    if (ranks->rank == 0) try_room(shared, error);
    if (!ranks->agree(ranks, error)) return publish(shared, error);

    hid_t access = txf_hdf_access();
    if (shared->durable) H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    if (ranks->share_file) ranks->share_file(ranks, access);
    shared->file = txf_hdf_create(txf_path_of_draft(shared->path.text).text, access);
    if (shared->file < 0) txf_cannot_write(shared->path.text, error);
    H5Pclose(access);
    return ranks->agree(ranks, error) || publish(shared, error);
}

bool txf_shared_file_finish(txf_shared_file *shared, bool written, txf_error *error) {
    const txf_communicator *ranks = shared->ranks;
    if (!written) txf_cannot_write(shared->path.text, error);
    // Ranks close a file together, and one that cannot write falls out of step. So a spoilt file stays open.
    if (!ranks->agree(ranks, error) && ranks->share_file) return publish(shared, error);
    // Only in a flush does each rank's machine give up what it has cached.
    if (!error->status && shared->durable && H5Fflush(shared->file, H5F_SCOPE_LOCAL) < 0)
        txf_cannot_write(shared->path.text, error);
    if (H5Fclose(shared->file) < 0) txf_cannot_write(shared->path.text, error);
    return publish(shared, error);
}
