// The run loop, for cases and for users' programs: it steps, shows progress, writes series and checkpoints
// when they are due, and stops when it is asked to. All ranks make each call.
#pragma once

#include "core/io/folder.h"
#include "core/simulation/monitor.h"
#include "core/simulation/progress.h"

// For a run that is one of many, as in a study. It prints nothing, and calls these with `self`.
typedef struct txf_batch {
    void *self;
    void (*set_stepping)(void *self, bool is_stepping);              // before the steps, and after them
    void (*progress)(void *self, double done);                       // a fraction
    bool (*write)(void *self, const char *folder, txf_error *error); // more files, once the run is complete
} txf_batch;

typedef struct txf_run_options {
    const char *out, *command; // the run's folder, and the command line for its summary
    bool overwrite, resume, trace;
    int64_t steps;           // at which to stop, or negative
    double began, wall_time; // the program's start on the host's clock; its limit in s, or negative
    const txf_batch *batch;  // or NULL
} txf_run_options;

// Run control: the state that a live page reads, and the commands that it gives.
typedef struct txf_run_control {
    int64_t last;     // the step to stop at
    int64_t pause_at; // the step to pause at
    int64_t saved;    // the step of the last checkpoint, or -1
    double celsius;
    bool save;
} txf_run_control;

// A live page, which the layer above provides. Each function gets `self`.
typedef struct txf_viewer {
    void *self;
    bool (*start)(void *self, void *subject, txf_error *error);
    bool (*poll)(void *self, txf_run_control *control, txf_error *error);
    void (*stop)(void *self); // may be called more than once, and without a start
} txf_viewer;

// The case or program that the loop drives. Each function gets `self`, and the last two may be NULL.
typedef struct txf_run_hooks {
    void *self;
    bool (*step)(void *self, int64_t limit, txf_error *error); // takes one or two, and counts them in the run
    bool (*wait)(void *self, txf_error *error);                // for the last step's work
    bool (*write_fields)(void *self, txf_path path, txf_error *error);
    bool (*save)(void *self, txf_error *error);     // a checkpoint
    bool (*interact)(void *self, txf_error *error); // now and then, and while the run is paused
} txf_run_hooks;

// Set the members above the blank line, and zero the rest.
typedef struct txf_run {
    const txf_run_options *options;
    txf_run_hooks hooks;
    const txf_communicator *ranks;
    txf_device *device;
    double cells, dt;                         // dt is 0 where steps have no physical duration
    int64_t zero;                             // the step at t = 0
    int64_t series_stride, checkpoint_stride; // 0 for no series, and for checkpoints by wall-clock time
    txf_run_control control;

    int64_t step;
    double seconds;        // in the loop
    txf_path staging;      // where the ranks write
    txf_run_folder folder; // only on rank 0
    txf_monitor monitor;
    txf_progress progress;
} txf_run;

// Locks the folder, and changes nothing in it. It takes over the names of the files that the run may write.
bool txf_run_open(txf_run *run, const txf_inputs *inputs, json_t *names, txf_error *error);

// Writes the first summary, which it takes over.
bool txf_run_begin(txf_run *run, int64_t step, json_t *summary, txf_error *error);

// Adds the present fields to the series.
bool txf_run_write_series(txf_run *run, txf_error *error);

bool txf_run_loop(txf_run *run, txf_error *error);

// The summary's status. `planned` is the number of steps in the case or the program.
const char *txf_run_status(const txf_run *run, int64_t planned, const txf_error *error);

// With --trace, rank 0 draws a field's textures. Accepts NULL.
bool txf_run_draw_textures(const txf_run *run, txf_field *const *slot, txf_error *error);
