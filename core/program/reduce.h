// Reductions of a user's field over all ranks. They are exact, so the domain decomposition does not matter.
#pragma once

#include "core/kernels/common/host.h"
#include "core/program/lattice.h"

// If a value is not finite, neither is the sum. Without `with_sum`, which costs more, the sum is otherwise 0.
bool txf_user_field_reduce(txf_lattice *lattice, txf_user_field *field, int channel, bool with_sum,
                           txf_totals *totals, txf_error *error);

// Divides a box into spans of at most so many cells. Returns the cells of an output with one for each.
txf_box txf_spans_of(txf_box box, int cells, Reduction *spans);
