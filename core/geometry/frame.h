// Where the lattice stands in the world. The world has x east, y north and z up, in metres. The lattice's
// first axis follows the wind, and its coordinates are in cells from its corner: cell 0 has its centre at
// 0.5.
#pragma once

#include "core/base/box.h"
#include "core/base/vector.h"

typedef struct txf_frame {
    double cell; // m
    int cells[3];
    double centre[2]; // of the floor, in the world
    double along[2];  // the first axis, as a unit vector in the world
} txf_frame;

// For bounds along the world's own axes.
#define TXF_UNTURNED (&(txf_frame){.along = {1, 0}})

// Turns the first axis away from a compass bearing in degrees. Right angles come out exact.
void txf_frame_aim(txf_frame *frame, double wind_from);

// For vectors, which are only turned. The result may be the argument, here and below.
void txf_frame_turn_to_lattice(const txf_frame *frame, const double world[3], double lattice[3]);
void txf_frame_turn_to_world(const txf_frame *frame, const double lattice[3], double world[3]);

// For positions.
void txf_frame_to_lattice(const txf_frame *frame, const double world[3], double lattice[3]);
void txf_frame_to_world(const txf_frame *frame, const double lattice[3], double world[3]);

static inline txf_box txf_frame_box(const txf_frame *frame) {
    return txf_box_of_size(frame->cells[0], frame->cells[1], frame->cells[2]);
}

// The frame of a box of its cells, with cells `coarsening` times as large. The box must stand on the floor.
txf_frame txf_frame_part(const txf_frame *frame, txf_box box, int coarsening);

// A position on one lattice, on another that has the same axes. The result may be the argument.
void txf_frame_convert(const txf_frame *from, const txf_frame *to, const double position[3],
                       double result[3]);

// The domain's bounds along its own axes, in metres from the world's origin.
txf_bounds txf_frame_bounds(const txf_frame *frame);

// The column nearest to a place on the lattice, as an index in array order.
size_t txf_frame_column(const txf_frame *frame, const double lattice[2]);

// The two cells along an axis whose centres lie around a coordinate: the first, and the weight of the second.
// Within half a cell of a face, the last cell has all the weight.
int txf_frame_bracket(const txf_frame *frame, int axis, double coordinate, double *weight);
