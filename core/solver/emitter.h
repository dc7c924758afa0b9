// An emitter's cells, and what it gives them.
#pragma once

#include "core/kernels/common/host.h"
#include "core/solver/setup.h"

// Holds all the cells of a domain with flat ground that have any weight.
txf_box txf_emitter_box(const txf_emitter *emitter, const int cells[3]);

// What its source gives between two times.
double txf_emitter_yield(const txf_emitter *emitter, double from, double to);

// The release kernel's parameters for such a yield.
SourceBox txf_emitter_release(const txf_emitter *emitter, double yield);
