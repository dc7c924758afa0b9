// Runs a case, and writes its outputs to a folder.
#pragma once

#include "core/simulation/case_outputs.h"
#include "core/simulation/run.h"

// A live page, which the layer above provides. Each function gets `self`.
typedef struct txf_viewer {
    void *self;
    bool (*start)(void *self, txf_simulation *simulation, txf_error *error);
    bool (*poll)(void *self, txf_run_control *control, txf_error *error);
    void (*stop)(void *self); // may be called more than once, and without a start
} txf_viewer;

// Starts a simulation that has been planned, runs it, and writes its results. `viewer` may be NULL.
bool txf_case_run(txf_simulation *simulation, const txf_run_options *options, const txf_viewer *viewer,
                  txf_draw_view *draw, txf_error *error);
