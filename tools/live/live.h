// The solver's side of `run --serve`. Rank 0 has the page, and all ranks do what it asks at the same step.
#pragma once

#include "core/flow/solver.h"
#include "core/scene/scene.h"

typedef struct txf_live txf_live;

// What the run tells the page, and what the page asks of it.
typedef struct txf_helm {
    int64_t last;    // the step to stop at
    int64_t hold_at; // and to pause at
    int64_t saved;   // of the last checkpoint, or -1
    double celsius;
    bool save;
} txf_helm;

// Every rank makes these calls. Only rank 0 can fail to start.
txf_live *txf_live_start(txf_scene *scene, txf_solver *solver, int port, txf_error *error);
void txf_live_end(txf_live *live); // accepts NULL

// Carries out the page's next request, if it has one, and gives it a new picture when one is due.
bool txf_live_confer(txf_live *live, txf_helm *helm, txf_error *error);
