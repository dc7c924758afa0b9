// Host memory that other processes of the machine can map.
//
// It is an anonymous file, and not one of MPI's shared windows. Those need room in /dev/shm, which containers
// keep small, and all ranks must free them together, which a rank that has failed cannot wait for.
#pragma once

#include <sys/types.h>

// What another process needs to find the memory.
typedef struct txf_shared_name {
    pid_t process;
    int file;
    dev_t device;
    ino_t inode;
    size_t bytes;
} txf_shared_name;

// The memory starts on a page, and lasts until `txf_shared_unmap` by all who have it. NULL if the system
// refuses.
void *txf_shared_create(size_t bytes, txf_shared_name *name);

// Called by the creator, once no other process will map the memory.
void txf_shared_withdraw(txf_shared_name *name);

// NULL if this process cannot reach it.
void *txf_shared_map(const txf_shared_name *name);
void txf_shared_unmap(void *memory, size_t bytes);
