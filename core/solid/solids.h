// The cells that a geometry fills. docs/geometry.md gives the rules.
#pragma once

#include "core/solid/geometry.h"
#include "core/solid/spans.h"

// Start with the first four.
typedef struct txf_solids {
    const txf_geometry *geometry;
    txf_frame frame;
    bool blends;     // the terrain does, into the inflow
    bool open_below; // the floor is no wall, so air that touches it is not sealed

    bool built;
    txf_spans cells; // all but those of a prepared case, which stay in its file
    int *ground;     // cells of it in each column; NULL without terrain
} txf_solids;

bool txf_solids_build(txf_solids *solids, txf_error *error);
void txf_solids_free(txf_solids *solids);

// Writes 1 for each solid cell of the box, and 0 for the others.
bool txf_solids_read(const txf_solids *solids, txf_box box, uint8_t *solid, txf_error *error);

// The cells of ground under a place in the world, and in a column of the domain.
int txf_solids_ground(const txf_solids *solids, const double world[2]);
int txf_solids_ground_at(const txf_solids *solids, const int column[2]);

// The two cells of a column around a height above its ground, in cells: the lower, and the weight of the
// upper.
int txf_solids_bracket(const txf_solids *solids, const int column[2], double height, double *upper);

// How far a shape is lifted to stand on the terrain, in metres.
double txf_solids_lift(const txf_solids *solids, const txf_shape *shape);

// ---- The two halves of the work, each in the file of its name

// Adds the cells whose centres are in a shape that is no mesh.
bool txf_shape_cells(const txf_solids *solids, const txf_shape *shape, txf_spans *cells, txf_error *error);

// Adds the cells that the meshes enclose, and their thin walls. It also fills all sealed pockets.
bool txf_mesh_cells(const txf_solids *solids, txf_spans *cells, txf_error *error);
