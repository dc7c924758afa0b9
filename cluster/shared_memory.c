#include "cluster/shared_memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void *map(int file, size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *txf_shared_create(size_t bytes, txf_shared_name *name) {
    int file = memfd_create("texelflow", MFD_CLOEXEC);
    struct stat status;
    void *memory = file >= 0 && ftruncate(file, (off_t)bytes) == 0 && fstat(file, &status) == 0
                       ? map(file, bytes)
                       : NULL;
    if (memory) *name = (txf_shared_name){getpid(), file, status.st_dev, status.st_ino, bytes};
    if (!memory && file >= 0) close(file);
    return memory;
}

void txf_shared_withdraw(txf_shared_name *name) {
    if (name->process) close(name->file);
    name->process = 0;
}

// In another container the same numbers may lead to some other process's file, which must not be opened.
void *txf_shared_map(const txf_shared_name *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", name->process, name->file);
    struct stat status;
    if (stat(path, &status) != 0 || status.st_dev != name->device || status.st_ino != name->inode)
        return NULL;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return NULL;
    void *memory = map(file, name->bytes);
    close(file);
    return memory;
}

void txf_shared_unmap(void *memory, size_t bytes) {
    if (memory) munmap(memory, bytes);
}
