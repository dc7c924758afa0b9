// Keeps a device busy through many runs. Two threads take runs in turn, each with its own context on that
// device: while one steps, the other writes its last run's results and sets up its next.
//
// A thread holds one of two locks at any time, so no work but stepping needs to be safe for threads.
#pragma once

#include "core/simulation/context.h"

typedef struct txf_pipeline txf_pipeline;

// Both are called with `self`, and with the host's lock.
typedef struct txf_pipeline_job {
    void *self;
    void (*take_runs)(void *self, txf_pipeline *pipeline, txf_context *context); // until none is left
    bool (*can_overlap)(void *self); // the second thread asks this while the first run steps
} txf_pipeline_job;

// If the second thread cannot open the device, this one does all.
void txf_pipeline_run(txf_context *context, txf_pipeline_job job);

// Exchanges the host's lock for the device's before the steps of a run, and back after them.
void txf_pipeline_set_stepping(txf_pipeline *pipeline, bool is_stepping);
