#include "core/base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

txf_path txf_path_join(const char *folder, const char *name) {
    txf_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

txf_path txf_path_stem(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    txf_path stem;
    int length = dot && dot != name ? (int)(dot - name) : (int)strlen(name);
    snprintf(stem.text, sizeof stem.text, "%.*s", length, name);
    return stem;
}

bool txf_path_ends_in(const char *path, const char *const *endings) {
    const char *dot = strrchr(path, '.');
    for (; dot && *endings; endings++)
        if (strcasecmp(dot + 1, *endings) == 0) return true;
    return false;
}

bool txf_path_resolve(const char *path, txf_path *absolute, txf_error *error) {
    struct stat found;
    if (!realpath(path, absolute->text) || stat(absolute->text, &found) != 0)
        return txf_fail(error, TXF_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    errno = 0;
    if (!S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
        return txf_fail(error, TXF_BAD_INPUT, "%s is not a regular file", path);
    return found.st_size <= 1LL << 31 ||
           txf_fail(error, TXF_BAD_INPUT,
                    "%s is larger than the limit of 2 GiB; cut out the part that you need", path);
}

char *txf_file_read(const char *path, size_t *size, txf_error *error) {
    enum { LIMIT = 64 << 20 }; // far above any case or table, and it ends a read of /dev/zero
    FILE *file = fopen(path, "rb");
    char *text = file ? txf_allocate(LIMIT + 1, 1, error) : NULL; // untouched pages cost nothing
    if (text) *size = fread(text, 1, LIMIT, file);
    if (!file || ferror(file))
        txf_error_set(error, TXF_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (text && *size == LIMIT)
        txf_error_set(error, TXF_BAD_INPUT, "%s is larger than the limit of %d MiB", path, LIMIT >> 20);
    if (file) fclose(file);
    if (error->status == TXF_OK) return text;
    free(text);
    return NULL;
}

bool txf_inputs_add(txf_inputs *inputs, txf_pool *pool, const char *path, txf_error *error) {
    const char **paths =
        path ? txf_pool_grow(pool, (void *)inputs->paths, inputs->count, sizeof *paths, error) : NULL;
    if (!paths) return false;
    inputs->paths = paths;
    paths[inputs->count++] = path;
    return true;
}

bool txf_inputs_hold(const txf_inputs *inputs, const char *path) {
    struct stat file, input;
    if (stat(path, &file) != 0) return false;
    for (int i = 0; i < inputs->count; i++)
        if (stat(inputs->paths[i], &input) == 0 && input.st_dev == file.st_dev && input.st_ino == file.st_ino)
            return true;
    return false;
}

bool txf_inputs_protect(const txf_inputs *inputs, const char *path, const char *option, txf_error *error) {
    return !txf_inputs_hold(inputs, path) ||
           txf_fail(error, TXF_BAD_INPUT,
                    "%s is an input, and the output would replace it; rename it, or give another %s", path,
                    option);
}

txf_path txf_path_temporary(const char *path) {
    txf_path draft;
    snprintf(draft.text, sizeof draft.text, "%s.part", path);
    return draft;
}

bool txf_cannot_write(const char *path, txf_error *error) {
    return txf_fail(error, TXF_FAILED, "cannot write %s: %s", path, strerror(errno));
}

bool txf_file_publish(const char *path, txf_error *error) {
    txf_path draft = txf_path_temporary(path);
    if (!error->status && (rename(draft.text, path) == 0 || txf_cannot_write(path, error))) return true;
    remove(draft.text);
    return false;
}

FILE *txf_file_create(const char *path, txf_error *error) {
    FILE *file = fopen(txf_path_temporary(path).text, "wb");
    if (!file) txf_cannot_write(path, error);
    return file;
}

bool txf_file_close(FILE *file, const char *path, txf_error *error) {
    txf_error own = {0}; // a summary is written after other failures
    bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed) txf_cannot_write(path, &own);
    return txf_file_publish(path, &own) || txf_fail(error, own.status, "%s", own.message);
}

FILE *txf_text_open(char **text, size_t *size, txf_error *error) {
    FILE *file = open_memstream(text, size);
    if (!file) txf_error_set(error, TXF_NO_DEVICE, "out of host memory");
    return file;
}

bool txf_text_close(FILE *file, txf_error *error) {
    if (file && fclose(file) != 0) txf_error_set(error, TXF_NO_DEVICE, "out of host memory");
    return error->status == TXF_OK;
}

bool txf_folder_create(const char *path, txf_error *error) {
    txf_path full = txf_path_join(path, "");
    for (char *dir = full.text, *slash = strchr(dir + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat found;
        if (mkdir(dir, 0777) != 0 && (errno != EEXIST || stat(dir, &found) != 0 || !S_ISDIR(found.st_mode)))
            return txf_fail(error, TXF_BAD_INPUT, "cannot make the folder %s: %s", dir, strerror(errno));
        *slash = '/';
    }
    return true;
}
