// What the environment says of the launcher that started this process.
#pragma once

#include "core/base/error.h"

typedef struct txf_launcher {
    int tasks;            // 1 without a launcher; 0 if it does not say
    const char *variable; // that gives them, or NULL
    bool has_interface;   // PMIx or PMI, through which MPI finds the other tasks
} txf_launcher;

txf_launcher txf_launcher_find(void);

// Fails because the tasks cannot find each other, and so each would do all the work, into the same files.
bool txf_launcher_refuse(const txf_launcher *launcher, txf_error *error);
