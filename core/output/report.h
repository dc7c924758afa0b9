// report.html: a run on one page, which needs no other file.
#pragma once

#include "core/output/summary.h"

#define TXF_VIEW_NAME "view.png"

// Only rank 0 calls it, last of all. It takes in the pictures that the folder has.
bool txf_report_write(const txf_summary *summary, const txf_solver *solver, const char *folder,
                      txf_error *error);
