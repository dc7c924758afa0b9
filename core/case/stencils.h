// Interpolation stencils for sources and probes.
#pragma once

#include "core/case/case.h"

// Trilinear weights on the fluid cells around a point, which is in cells from the level's corner with z
// above each column's ground. `fluid` gets their sum, which is 1 in the open.
bool txf_stencil_at(const txf_solids *solids, const double at[3], txf_stencil *stencil, double *fluid,
                    txf_error *error);

// A point's normalised stencil, on the finest level that holds it, and its centre in the domain's finest
// cells. A point outside the domain or inside a solid is an error. One that is in a solid cell only because
// the lattice is coarse moves to the nearest fluid cell, with a warning.
bool txf_place_point(txf_case *c, const txf_point *point, txf_stencil *stencil, double centre[3],
                     txf_error *error);
