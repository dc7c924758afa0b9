// A surface of triangles, as CAD programs and city models give them.
#pragma once

#include <stdint.h>

#include "core/base/pool.h"
#include "core/base/vector.h"

typedef struct txf_mesh {
    double (*vertices)[3];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    double (*patches)[3][3]; // triangles that shut its openings, and are no walls themselves
    int patch_count;
    double farthest_float; // the largest coordinate that was held in single precision, in the file's units
} txf_mesh;

txf_bounds txf_mesh_bounds(const txf_mesh *mesh);

// The axis along which the mesh looks most like buildings on level ground, or `usual` if none stands out. It
// is `certain` if the mesh is also much flatter along it than along the others.
int txf_mesh_find_up(const txf_mesh *mesh, int usual, bool *certain);

// Turns a point so that z takes the place of the axis that was up.
void txf_turn_upright(int up, double point[3]);
