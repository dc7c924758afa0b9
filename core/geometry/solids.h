// The cells that a geometry fills. docs/geometry.md gives the rules.
#pragma once

#include "core/base/hash.h"
#include "core/base/level.h"
#include "core/geometry/geometry.h"
#include "core/geometry/spans.h"

// This far from an interface, a nested level has the coarser one's solids. Then no wall lies between a cell
// and those that it is interpolated from.
enum { TXF_MATCHED_DEPTH = TXF_OVERLAP + 2 };

// A solid that has no cell.
typedef struct txf_lost_solid {
    double place[2], volume; // in the world, and in m3
} txf_lost_solid;

// How well the cells stand for the shapes. The frontal area is that of all surfaces that face the wind.
typedef struct txf_fidelity {
    bool known;                   // it is not for cells that were read from a file
    double true_volume;           // m3, with the terrain
    double true_frontal, frontal; // m2, without it
    int lost_count;
    double lost_volume;
    txf_lost_solid largest_lost[3];
} txf_fidelity;

// Those of one level. Start with the members above the blank line.
typedef struct txf_solids {
    const txf_geometry *geometry;
    txf_frame frame;
    bool blends;     // the terrain does, into the inflow
    bool open_below; // the floor is no wall, so air that touches it is not sealed
    txf_level level;
    const struct txf_solids *coarser; // the next level's, which are built first; or NULL

    bool built;
    bool adopted;    // the cells are an earlier run's
    txf_spans cells; // all but those of a prepared case, which stay in its file
    int *ground;     // cells of it in each column; NULL without terrain
    txf_fidelity fidelity;
} txf_solids;

// Takes over a set of cells in place of its own.
void txf_solids_adopt(txf_solids *solids, txf_spans *cells);

// The hash of a set of solid cells is the sum of these.
static inline uint64_t txf_solid_cell_hash(txf_box domain, const int cell[3]) {
    return txf_mix(txf_box_index(domain, cell));
}

void txf_solids_free(txf_solids *solids);

// Writes 1 for each solid cell of the box, and 0 for the others.
bool txf_solids_read(const txf_solids *solids, txf_box box, uint8_t *solid, txf_error *error);

// The cells of ground under a place in the world, which may be beyond the level, and in one of its columns.
int txf_solids_ground(const txf_solids *solids, const double world[2]);
int txf_solids_ground_at(const txf_solids *solids, const int column[2]);

// A position in the world, with z above the ground, in the level's cells.
void txf_solids_locate(const txf_solids *solids, const double position[3], double at[3]);

// The finest level, from this one on, whose box holds such a position; or else the last.
const txf_solids *txf_solids_owner(const txf_solids *solids, const double position[3]);

// The level's cells without its overlap, and whether a cell is one of those that no finer level covers.
txf_box txf_solids_box(const txf_solids *solids);
bool txf_solids_is_active(const txf_solids *solids, const int cell[3]);

// The two cells of a column around a height above its ground, in cells: the lower, and the weight of the
// upper.
int txf_solids_bracket(const txf_solids *solids, const int column[2], double height, double *upper);

// How far a shape is lifted to stand on the terrain, in metres.
double txf_solids_lift(const txf_solids *solids, const txf_shape *shape);

// Whether a prism's top follows the terrain, since a level one would be buried: a long wall on a slope.
bool txf_solids_is_draped(const txf_solids *solids, const txf_shape *shape);

void txf_solids_note_loss(txf_solids *solids, txf_lost_solid lost);
