// --show-source: the kernels' text as each back end would compile it.
#pragma once

#include "core/simulation/context.h"

// Makes the kernels that are to be shown.
typedef bool txf_make_kernels(const void *subject, txf_context *context, txf_error *error);

// Prints for the back end in the options, or else for each. A dry-run device is used, so cuda needs no GPU.
bool txf_show_source(const txf_context *context, txf_make_kernels *make, const void *subject,
                     txf_error *error);
