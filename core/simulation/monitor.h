// What the world outside asks of a run: to stop, at a signal or in time for --wall-time, and to save its
// state now and then. The ranks confer, so that all do it at the same step.
#pragma once

#include "core/parallel/communicator.h"

// Start from {0}, and set the first four.
typedef struct txf_monitor {
    const txf_communicator *ranks;
    const txf_device *device;
    double began, wall_time; // of the program, on the host's clock; and its limit in seconds, or negative
    double bytes_to_write;   // at the end

    const char *stop; // the reason, or NULL
    bool save_is_due;
    int64_t synced_at; // the step
    double hottest;    // of the GPUs, or NaN

    int64_t first_step, next_step;
    double started, saved, felt; // when it last did each
    double own_celsius, write_rate;
} txf_monitor;

// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR1 only ask the run to stop. A second SIGINT ends the program.
void txf_catch_signals(void);

void txf_monitor_start(txf_monitor *watch, int64_t step);

// Call it after every step. It is cheap at most of them.
bool txf_monitor_poll(txf_monitor *watch, int64_t step, txf_error *error);

// The same, however recently the ranks have conferred.
bool txf_monitor_sync(txf_monitor *watch, int64_t step, txf_error *error);

// Tells it that a checkpoint has been written, which took from then until now.
void txf_monitor_note_save(txf_monitor *watch, double bytes, double began);
