// The end of a run: its picture in 3D, and its report. Whatever goes wrong here is only a warning.
#pragma once

#include "core/output/folder.h"
#include "core/view/volume.h"
#include "tools/plan.h"

// Every rank calls it, once the results are written. The caller frees the points, which are NULL if it
// failed.
txf_volume txf_showing_gather(const txf_plan *plan, const txf_solver *solver);

// Rank 0 calls it, once the results are in the folder. The volume may have no points.
void txf_showing_write(txf_plan *plan, const txf_solver *solver, const txf_volume *volume,
                       txf_run_folder *folder);
