// What `run` and `check` both work out before anything is allocated: the scene, the ranks' devices and
// blocks, and whether it fits.
#pragma once

#include "core/output/checkpoint.h"
#include "tools/crew.h"

// Start from {0}, and do not move it.
typedef struct txf_plan {
    txf_checkpoint *checkpoint; // to resume from, or NULL; the caller opens it
    txf_scene *scene;
    txf_crew crew;
    txf_summary summary;
    int warnings_shown;
} txf_plan;

// If only the fit fails, summary.scene is set, and the plan can still be shown. On an idle rank it is not.
bool txf_plan_make(txf_plan *plan, const txf_invocation *invocation, const txf_options *options,
                   txf_error *error);

// Agrees on the error, and frees all.
bool txf_plan_end(txf_plan *plan, txf_error *error);

void txf_plan_show(txf_plan *plan);

// Prints those that have not been printed yet.
void txf_plan_show_warnings(txf_plan *plan);
