// The solids and the floor, ready to draw.
#pragma once

#include "core/view/light.h"
#include "core/view/surface.h"

// Start from {0}.
typedef struct txf_city {
    txf_frame frame;
    txf_grid grid;
    txf_texture light; // over the whole grid; channel 0 is 1 in a solid
    txf_surfaces surfaces;
    txf_bounds bounds; // of the solids, or of the domain if there are none
} txf_city;

// Writes 1 for each solid cell of the slice at z, and 0 for the others.
typedef bool txf_slice_reader(const void *context, int z, uint8_t *solid, txf_error *error);

// With no solids yet, on a grid whose stride is a multiple of `unit`.
bool txf_city_create(txf_city *city, const txf_frame *frame, int unit, int max_side, txf_error *error);

// Reads the solids of a level, in place of any that were there. The reader's slices have every `unit`th cell.
bool txf_city_read(txf_city *city, const txf_frame *level, int unit, txf_slice_reader *read,
                   const void *context, txf_error *error);

// Builds the mesh and the lighting, which takes longer than reading.
bool txf_city_build(txf_city *city, txf_error *error);
void txf_city_free(txf_city *city);

// Ray picking: the last fluid grid point before a solid or the floor. False if the ray leaves the domain.
bool txf_city_hit(const txf_city *city, const double eye[3], const double ray[3], double place[3]);
