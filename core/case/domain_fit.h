// Automatic domain size, with the clearances that the guidelines ask for. docs/cases.md gives the rules.
#pragma once

#include "core/case/case.h"

// The largest blockage ratio: the solids' frontal area over the domain's cross-section.
#define TXF_MAX_BLOCKAGE 0.03

// What the domain must hold. Bounds are along a frame's axes, in metres from the world's origin, with z above
// the ground. Those of the sources and probes may be empty.
typedef struct txf_contents {
    txf_bounds solids, sources, probes;
    txf_bounds focus; // as high as the solids in it; empty without one
    double frontal;   // an upper bound on the solids' frontal area
} txf_contents;

// The circle that holds a focus, the sources and the probes, and every solid tall enough to matter to them.
txf_circle txf_surroundings_of(const txf_case *c, txf_circle focus);

// The solids are those within the surroundings, with the focus unless its radius is 0; or with neither, the
// terrain. The frame needs only its cell and its direction.
bool txf_contents_find(txf_contents *contents, const txf_case *c, const txf_circle *focus,
                       const txf_frame *frame, txf_error *error);

// The domain, in whole cells, with its top above the highest ground. `relief` is that under the solids.
txf_bounds txf_domain_fit(const txf_contents *contents, double relief, double cell);

// A circle that holds the domain that would be fitted in any wind, given its contents along the world's axes.
txf_circle txf_domain_reach(const txf_contents *contents, double relief, double cell);
