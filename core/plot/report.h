// report.html: a run on one page, which needs no other file.
#pragma once

#include "core/io/folder.h"
#include "core/io/summary.h"

#define TXF_VIEW_NAME "view.png"

// Only rank 0 calls it, last of all. It embeds the pictures that this run has published, and is staged.
bool txf_report_write(const txf_summary *summary, const txf_solver *solver, const txf_run_folder *folder,
                      txf_error *error);
