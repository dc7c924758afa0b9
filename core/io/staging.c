#include "core/io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

txf_path txf_staging_path(const char *folder) { return txf_path_join(folder, ".texelflow-staging"); }

static txf_path lock_path(const char *folder) { return txf_path_join(folder, ".texelflow-lock"); }

static int by_name(const FTSENT **a, const FTSENT **b) { return strverscmp((*a)->fts_name, (*b)->fts_name); }

static FTS *walk(const char *folder) {
    return fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
}

static void remove_all(const char *folder) {
    FTS *tree = walk(folder);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info != FTS_D) remove(entry->fts_path);
    if (tree) fts_close(tree);
}

json_t *txf_folder_list(const char *folder) {
    json_t *names = json_array();
    FTS *tree = walk(folder);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F && entry->fts_level > 0 &&
            !txf_path_ends_in(entry->fts_name, (const char *[]){"part", NULL}))
            json_array_append_new(names, json_string(entry->fts_path + strlen(folder) + 1));
    if (tree) fts_close(tree);
    return names;
}

// The kernel releases the lock however its holder ends. A holder that exits normally removes the file, so
// check that the locked file is still the one of that name.
static bool take_lock(txf_staging *staging, txf_error *error) {
    txf_path path = lock_path(staging->folder);
    for (;;) {
        struct stat held, named;
        staging->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (staging->lock < 0)
            return txf_fail(error, TXF_BAD_INPUT, "cannot write to %s: %s; give another folder with --out",
                            staging->folder, strerror(errno));
        // Some cluster file systems have no locks, and a run must still be possible there.
        bool busy = flock(staging->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        bool found = !busy && fstat(staging->lock, &held) == 0 && stat(path.text, &named) == 0;
        if (found && held.st_ino == named.st_ino) return true;
        close(staging->lock);
        if (busy)
            return txf_fail(
                error, TXF_BAD_INPUT,
                "%s is in use by another run; wait for it to end, or give another folder with --out",
                staging->folder);
    }
}

bool txf_staging_open(txf_staging *staging, const char *folder, txf_error *error) {
    *staging = (txf_staging){
        .folder = folder, .path = txf_staging_path(folder), .made_folder = access(folder, F_OK) != 0};
    staging->locked = txf_folder_create(folder, error) && take_lock(staging, error);
    if (staging->locked) remove_all(staging->path.text); // what a killed command left
    return staging->locked && txf_folder_create(staging->path.text, error);
}

void txf_staging_close(txf_staging *staging) {
    if (!staging->locked) return;
    remove_all(staging->path.text);
    remove(lock_path(staging->folder).text);
    close(staging->lock);
    if (staging->made_folder) rmdir(staging->folder);
    staging->locked = false;
}

bool txf_staging_move(const txf_staging *staging, const char *staged, const char *name, txf_error *error) {
    txf_path to = txf_path_join(staging->folder, name), parent = to;
    return txf_folder_create(dirname(parent.text), error) &&
           (rename(txf_path_join(staging->path.text, staged).text, to.text) == 0 ||
            txf_cannot_write(to.text, error));
}
