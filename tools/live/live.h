// The solver's side of `run --serve`. Rank 0 has the page, and all ranks do what it asks at the same step.
#pragma once

#include "core/simulation/case_run.h"

// Start with the port, which is 0 for any.
typedef struct txf_live_page {
    int port;
    struct txf_live *live;
} txf_live_page;

txf_viewer txf_live_viewer(txf_live_page *page);
