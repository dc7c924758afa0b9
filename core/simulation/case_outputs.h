// The output files of a case. docs/outputs.md describes them.
#pragma once

#include "core/io/folder.h"
#include "core/simulation/simulation.h"
#include "core/view/volume.h"

// The names of all files that the run may write.
json_t *txf_case_output_names(const txf_case *c);

// The size on disk of the checkpoint and the field files.
double txf_case_output_bytes(const txf_simulation *simulation);

// Finishes the solver, completes the summary, and writes the tables, maps and fields. Every rank calls it.
bool txf_case_write_results(txf_simulation *simulation, const char *folder, txf_error *error);

// ---- The report. Whatever goes wrong here is only a warning.

// Draws a volume in 3D into a PNG file. The layer above provides it, since it needs a GPU back end.
typedef void txf_draw_view(const txf_simulation *simulation, const txf_volume *volume, const char *title,
                           const char *path, txf_error *error);

// Downsamples the results for the 3D view. Collective. The caller frees the points: NULL on failure.
txf_volume txf_case_gather_view(const txf_simulation *simulation);

// Rank 0 calls it, once the results are in the folder. The volume may have no points.
void txf_case_write_report(const txf_simulation *simulation, const txf_volume *volume, txf_draw_view *draw,
                           txf_run_folder *folder);
