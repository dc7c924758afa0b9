// The geometry of nested grids (2:1 block-structured refinement). Level 0 is the finest. Each next level has
// cells twice as large, and the last is the whole domain. A level counts its cells from its own corner.
#pragma once

#include "core/base/box.h"

enum {
    TXF_MAX_LEVELS = 7,
    TXF_OVERLAP = 4, // cells by which a level reaches beyond its box, into the coarser level
    TXF_RIM = 2,     // the outermost of those, in which the flow is interpolated from the coarser level
    TXF_NEST_GAP = 4 // the least distance between two boxes, in the outer one's cells
};

// The boxes of all levels but the last, innermost first, in the finest cells from the domain's corner.
typedef struct txf_nest {
    int count;
    txf_box boxes[TXF_MAX_LEVELS - 1];
} txf_nest;

// All zeros for a grid that is not nested.
typedef struct txf_level {
    int number;
    int origin[3];            // its corner, in its own cells from the domain's
    bool has_interface[3][2]; // by axis and side; its other faces lie on the domain's
    txf_box covered;          // the cells in the finer level's box
} txf_level;

// `domain` is in the finest cells. `cells` gets the level's size, with the overlap.
txf_level txf_nest_level(const txf_nest *nest, const int domain[3], int number, int cells[3]);

// The level's cells that are at least `depth` from its interfaces. For TXF_OVERLAP, that is its box.
txf_box txf_level_inside(const txf_level *level, const int cells[3], int depth);

// A box with even corners, in the coarser level's cells.
txf_box txf_level_coarsen(const txf_level *level, const txf_level *coarser, txf_box box);

// The cells that count in results and costs: those of its box, less the covered ones.
double txf_level_active_cells(const txf_level *level, const int cells[3]);
