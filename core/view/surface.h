// Triangles, as the renderer takes them.
#pragma once

#include "core/plot/canvas.h"

typedef struct txf_vertex {
    float position[3];
    uint8_t colour[4]; // the last is unused
    int8_t normal[4];  // from -127 to 127; all zero for an unlit vertex
} txf_vertex;

// Start from {0}, and free the vertices.
typedef struct txf_surfaces {
    txf_vertex *vertices; // three to a triangle
    size_t count, capacity;
} txf_surfaces;

txf_vertex txf_vertex_at(const double position[3], txf_colour colour);

// The corners are in order around the quad.
bool txf_surfaces_add_quad(txf_surfaces *surfaces, const txf_vertex corners[4], txf_error *error);
