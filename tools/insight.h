// Seeing the machine: --show-source and --trace.
#pragma once

#include "tools/options.h"

// Makes the kernels that are to be shown.
typedef bool txf_rehearsal(const void *subject, txf_device *device, txf_error *error);

// Prints them for the back end that the options name, or else for each. Nothing is compiled, so cuda needs no
// GPU.
bool txf_show_source(const txf_options *options, txf_rehearsal *rehearse, const void *subject,
                     txf_error *error);

// Call it before each step, and after the last, with the steps that this command has taken. With --trace, it
// lists the first.
void txf_trace_step(const txf_options *options, txf_device *device, int64_t taken);

// With --trace, the first rank draws a field's textures. Accepts NULL.
bool txf_trace_textures(const txf_options *options, const txf_communicator *ranks, txf_field *field,
                        const char *folder, txf_error *error);
