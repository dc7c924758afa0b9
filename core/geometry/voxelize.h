// From shapes to cells. docs/geometry.md gives the rules.
#pragma once

#include "core/geometry/solids.h"

bool txf_solids_build(txf_solids *solids, txf_error *error);

// Only the cells whose centres are in a solid, with no thin walls and no correction of the volume.
bool txf_solids_at_centres(const txf_solids *solids, txf_spans *cells, txf_error *error);
