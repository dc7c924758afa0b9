// Putting a source or a probe among the cells.
#pragma once

#include "core/case/case.h"

// Trilinear weights on the fluid cells around a place, which is in cells from the lattice's corner with z
// above the ground of each column. `share` gets their sum, which is 1 in the open.
bool txf_stencil_at(const txf_case *c, const double at[3], txf_stencil *stencil, double *share,
                    txf_error *error);

// Spreads the point over the fluid cells around it, and gives the place that the weights are centred on. It
// is an error if it is outside the domain or inside a solid. If it is in the open but the lattice is too
// coarse to show that, the nearest fluid cell takes its place, with a warning.
bool txf_place_point(txf_case *c, const txf_point *point, txf_stencil *stencil, double centre[3],
                     txf_error *error);
