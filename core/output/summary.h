// summary.json, and the part of it that is known before a run.
#pragma once

#include "core/flow/solver.h"
#include "core/scene/scene.h"

typedef struct txf_summary {
    const txf_scene *scene;
    const txf_site *site;
    const char *command;
    double solid_volume; // m3; negative if it was not counted

    const char *status;  // NULL before the run, and then the rest is left out
    const char *message; // why it failed, or NULL
    int64_t steps;
    double seconds; // in the stepping loop
    bool settled;   // whether the next two are known
    uint64_t hash;
    txf_budget budget;
} txf_summary;

double txf_summary_mlups(const txf_summary *summary);

// JSON text, which the caller frees.
char *txf_summary_text(const txf_summary *summary, txf_error *error);

// Only rank 0 writes.
bool txf_summary_write(const txf_summary *summary, const char *folder, txf_error *error);
