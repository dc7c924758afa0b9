// What the compiler takes and gives.
#pragma once

#include <stdint.h>

#include "core/base/pool.h"
#include "core/device/device.h"

enum { TXF_MAX_PARAMETERS = 64 };

// A field as a kernel sees it.
typedef struct txf_field_info {
    const char *name; // in capitals
    int number;       // the caller's; several names may share one
    int cells[3], channels, ghost;
} txf_field_info;

// What a text may refer to.
typedef struct txf_environment {
    int cells[3], channels; // of the field that it computes
    const txf_field_info *fields;
    int field_count, parameter_count;
    const char *parameters[TXF_MAX_PARAMETERS + 1];
    bool adds_parameters;           // a kernel's unknown parameters are appended, and not refused
    int driver_turns, driver_trips; // as txf_device_max_turns and txf_device_max_trips give them
} txf_environment;

typedef struct txf_text {
    const char *path; // for messages
    int line;         // in that file, of the text's first
    const char *text;
    size_t size;
} txf_text;

// A run-time check in a kernel.
typedef struct txf_check {
    int line;
    const char *message;
} txf_check;

// If check number i fails, the kernel stores a marker with i + 1: see core/kernels/user/limits.h.
typedef struct txf_translation {
    const char *text;
    int input_count, inputs[TXF_MAX_INPUTS]; // the fields' numbers
    bool gathers[TXF_MAX_INPUTS];            // whether load_at reads it
    uint64_t parameters;                     // a bit for each that it reads
    int check_count;
    txf_check *checks;
} txf_translation;
