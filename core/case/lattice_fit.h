// A whole lattice fitted to a case: its domain and its nested levels.
#pragma once

#include "core/case/domain_fit.h"

enum { TXF_AUTO_NEST = -1, TXF_MAX_AXIS_CELLS = 1 << 20 }; // so that the count of all cells fits in 64 bits

// Give the frame its cell and its direction, and give `listed`.
typedef struct txf_lattice_fit {
    txf_frame frame;
    txf_nest nest;
    double cells[3];   // the frame has them too, unless there are too many
    txf_bounds listed; // of the boxes that the case gives, which the domain must hold
} txf_lattice_fit;

// `boxes` is TXF_AUTO_NEST, or the number of those that the case gives. The focus may have a radius of 0.
bool txf_lattice_fit_to(txf_lattice_fit *fit, const txf_case *c, const txf_circle *focus, int boxes,
                        txf_error *error);

// The levels alone, for a frame that is given, with at most so many boxes.
txf_nest txf_lattice_fit_nest(const txf_case *c, const txf_frame *frame, const txf_circle *focus,
                              int max_boxes, txf_error *error);

// Puts the middle of a frame at that of some bounds along its axes.
void txf_frame_centre_on(txf_frame *frame, const txf_bounds *bounds);
