// What `run` and `check` both work out before anything is allocated: the scene, the device, and whether it
// fits.
#pragma once

#include "core/output/summary.h"
#include "tools/options.h"

// Start from {0}, and do not move it.
typedef struct txf_plan {
    txf_scene *scene;
    txf_site site;
    txf_summary summary;
    int warnings_shown;
} txf_plan;

// If only the fit fails, summary.scene is set, and the plan can still be shown.
bool txf_plan_make(txf_plan *plan, const txf_invocation *invocation, const txf_options *options,
                   txf_error *error);
void txf_plan_free(txf_plan *plan);

void txf_plan_show(txf_plan *plan);

// Prints those that have not been printed yet.
void txf_plan_show_warnings(txf_plan *plan);

// ---- Shared with `bench`

// Opens the device that the options ask for. The caller closes site->device, even after a failure.
bool txf_site_open(txf_site *site, const txf_setup *setup, const txf_options *options, txf_error *error);

void txf_site_show(const txf_site *site);

// Fails with TXF_NO_DEVICE, and the largest lattice of the same shape that would fit. `cell` is in m, or 0.
bool txf_site_check_fit(const txf_site *site, double cell, txf_error *error);
