// The command line. All subcommands share one set of options, and each names those that it takes.
#pragma once

#include <stdint.h>

#include "core/simulation/run.h"
#include "core/simulation/simulation.h"
#include "tools/commands/commands.h"

typedef enum txf_option {
    TXF_OUT = 1 << 0,
    TXF_OVERWRITE = 1 << 1,
    TXF_SET = 1 << 2,
    TXF_STEPS = 1 << 3,
    TXF_BACKEND = 1 << 4,
    TXF_DEVICE = 1 << 5,
    TXF_STORAGE = 1 << 6,
    TXF_PRECISION = 1 << 7,
    TXF_JSON = 1 << 8,
    TXF_SIZE = 1 << 9,
    TXF_RESUME = 1 << 10,
    TXF_WALL_TIME = 1 << 11,
    TXF_RANK_OPTIONS = 1 << 12, // --decomposition and --exchange
    TXF_SCALING = 1 << 13,
    TXF_MEASUREMENTS = 1 << 14, // --data and --resolution
    TXF_PICTURE = 1 << 15,
    TXF_GIS_OPTIONS = 1 << 16, // --layer and --crs
    TXF_VIEW_OPTIONS = 1 << 17,
    TXF_SERVE = 1 << 18,         // and --port
    TXF_TRACE_OPTIONS = 1 << 19, // --show-source and --trace
    TXF_TOLERANCE = 1 << 20,
    TXF_DEVICE_OPTIONS = TXF_BACKEND | TXF_DEVICE | TXF_STORAGE | TXF_PRECISION | TXF_RANK_OPTIONS,
} txf_option;

typedef struct txf_syntax {
    const char *argument; // "CASE", "[NAME]" if it may be left out, or NULL for none
    const char *purpose;
    unsigned options;
} txf_syntax;

enum { TXF_MAX_SETTINGS = 256, TXF_MIN_SIZE = 16, TXF_SERIES_FRAMES = 0 };

// What was not given is NULL, false or negative.
typedef struct txf_options {
    const char *argument, *out, *data, *picture, *layer, *crs;
    const char *settings[TXF_MAX_SETTINGS + 8]; // with room for a command's own, and the NULL
    const char *backend, *device;               // the back end defaults to "auto"
    int storage, precision;
    const char *quantity, *range, *slice, *azimuth, *elevation, *zoom, *target;
    int64_t steps, size, resolution, port, frames, streamlines;
    int pixels[2];    // it has a default
    double wall_time; // s
    double tolerance;
    int blocks[3];
    txf_exchange_path exchange;
    bool overwrite, resume, json, scaling, mean, serve, show_source, trace;
} txf_options;

// As argp does, it ends the program after --help or a mistake.
txf_options txf_options_parse(const txf_invocation *invocation, const txf_syntax *syntax);

// --size, or its default.
int txf_options_size(const txf_options *options, bool on_gpu);

// Fails if the file exists, and --overwrite was not given.
bool txf_may_write(const char *path, const txf_options *options, txf_error *error);

// Convert the options for the layers below. The context has no device yet. `folder` must outlive the result.
txf_context txf_options_context(const txf_options *options, const txf_communicator *world);
txf_simulation_options txf_options_simulation(const txf_options *options, const txf_invocation *invocation);
txf_run_options txf_options_run(const txf_options *options, const txf_invocation *invocation,
                                txf_path *folder);
