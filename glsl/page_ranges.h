// Splits a launch by the atlas pages of its fields. If every field has one page, a launch is one page range.
#pragma once

#include "core/device/backend.h"

// A part of a launch that reads one page of each input, and writes to one page of the output.
typedef struct txf_page_range {
    const txf_kernel *kernel;
    const txf_launch *launch;
    txf_region region; // no box of it is empty
    int input_pages[TXF_MAX_INPUTS], page;
} txf_page_range;

typedef bool txf_page_range_run(const txf_page_range *range, txf_error *error);

// A slice is computed once for each page that holds it.
bool txf_each_page_range(const txf_kernel *kernel, const txf_launch *launch, txf_page_range_run *run,
                         txf_error *error);
