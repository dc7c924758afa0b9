// The automatic choice of nested levels. docs/cases.md gives the rules. Bounds are as in domain_fit.h.
#pragma once

#include "core/case/domain_fit.h"

// How many boxes a domain of that height may have, in m, around solids or terrain of that height.
int txf_nest_max_boxes(double cell, double domain_height, double tallest);

// What the finest level is to hold, with z above the ground. `typical` is the usual height of a building.
txf_bounds txf_nest_core(const txf_contents *contents, double typical, double cell);

// A fitted domain with room for that many boxes around the core, in whole cells of its last level.
txf_bounds txf_nest_widen(txf_bounds domain, const txf_bounds *core, int boxes, double cell);

// Bounds in the finest cells of a frame, rounded outward to whole cells of the level after box `number`.
txf_box txf_nest_round(const txf_frame *frame, const txf_bounds *bounds, int number);

// As many of those boxes as fit into the domain; none if they would save little. Here z is above the floor.
txf_nest txf_nest_fit(const txf_frame *frame, const txf_bounds *core, int boxes);

// The cell updates of all levels in a step of the finest.
double txf_nest_updates(const txf_nest *nest, const int cells[3]);
