// Ground that is not flat.
#pragma once

#include "core/geometry/frame.h"
#include "core/geometry/raster.h"

typedef struct txf_terrain {
    const txf_raster *raster; // of elevations, with its holes filled; NULL for flat or prepared ground
    txf_bounds known;         // of the pixels that had data
    double floor;             // the elevation of z = 0: that of the lowest ground in the domain
    double relief;            // how far the highest rises above that
} txf_terrain;

// Sets the floor and the relief for an area, given along the frame's axes in metres from the world's origin.
void txf_terrain_measure(txf_terrain *terrain, const txf_frame *frame, const txf_bounds *area);

// The cells of ground in each column. Unless `domain` is NULL, it sinks to the floor at both ends of that
// frame's first axis, so that the wind comes in over flat ground and has as much room to leave.
void txf_terrain_lay(const txf_terrain *terrain, const txf_frame *frame, const txf_frame *domain,
                     int *ground);
