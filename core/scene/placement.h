// Putting a source or a probe among the cells.
#pragma once

#include "core/scene/case.h"

// Finds it on the lattice. It is an error if it is outside the domain.
bool txf_locate_point(const txf_case *c, const txf_point *point, double at[3], txf_error *error);

// Spreads the point over the fluid cells around it, with trilinear weights. It is an error if it is outside
// the domain or inside a solid. If it is in the open but the lattice is too coarse to show that, the nearest
// fluid cell takes its place, with a warning.
bool txf_place_point(txf_case *c, const txf_point *point, txf_stencil *stencil, txf_error *error);
