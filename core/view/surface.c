#include "core/view/surface.h"

#include <math.h>
#include <stdlib.h>

txf_vertex txf_vertex_at(const double position[3], txf_colour colour) {
    txf_vertex vertex = {0};
    for (int i = 0; i < 3; i++) {
        vertex.position[i] = (float)position[i];
        vertex.colour[i] = (uint8_t)lrint(colour.rgb[i]);
    }
    return vertex;
}

bool txf_surfaces_add_quad(txf_surfaces *surfaces, const txf_vertex corners[4], txf_error *error) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    if (surfaces->count == surfaces->capacity) {
        size_t capacity = 2 * surfaces->capacity + 6000;
        txf_vertex *vertices = reallocarray(surfaces->vertices, capacity, sizeof *vertices);
        if (!vertices) return txf_fail(error, TXF_NO_DEVICE, "out of host memory");
        *surfaces = (txf_surfaces){vertices, surfaces->count, capacity};
    }
    for (int i = 0; i < TXF_COUNT(order); i++) surfaces->vertices[surfaces->count++] = corners[order[i]];
    return true;
}
