// Putting a program on the ranks' devices, for `kernel` and `bench`.
#pragma once

#include <jansson.h>

#include "core/lattice/program.h"
#include "tools/library/context.h"
#include "tools/options.h"

// Opens the context's device, which the caller closes, and makes an empty lattice of the program's size.
txf_lattice *txf_program_settle(const txf_program *program, txf_context *context, const txf_options *options,
                                txf_error *error);

// Who computes what: printed, and as the first keys of a summary.
void txf_lattice_show(const txf_lattice *lattice);
json_t *txf_lattice_describe(const txf_lattice *lattice);
