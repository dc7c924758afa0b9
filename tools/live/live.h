// The live pages of `run --serve` and `kernel --serve`.
#pragma once

#include "core/simulation/run.h"

// Start with the port, which is 0 for any.
typedef struct txf_live_page {
    int port;
    void *live;
} txf_live_page;

txf_viewer txf_live_viewer(txf_live_page *page);
txf_viewer txf_live_program_viewer(txf_live_page *page);
