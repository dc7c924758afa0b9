// Splitting a launch by the pages of its fields. Where every field has one page, a launch is one stretch.
#pragma once

#include "core/device/backend.h"

// A part of a launch that reads one page of each input, and writes to one page of the output.
typedef struct txf_stretch {
    const txf_kernel *kernel;
    const txf_launch *launch;
    txf_region region; // no box of it is empty
    int input_pages[TXF_MAX_INPUTS], page;
} txf_stretch;

typedef bool txf_stretch_run(const txf_stretch *stretch, txf_error *error);

// A slice is computed once for each page that holds it.
bool txf_each_stretch(const txf_kernel *kernel, const txf_launch *launch, txf_stretch_run *run,
                      txf_error *error);
