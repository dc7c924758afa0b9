// The air that the next streaming moves through a cell's faces, from the populations on the lattice's links.
// These fluxes obey the lattice's own continuity equation, so a gas that is evenly mixed stays so. Means of
// the cells' velocities do not: they leave a divergence at every edge of a building.
#pragma once

#include "core/kernels/lbm/state.h"

// A cell at an offset. Moments are expanded once, and stored populations are loaded only where they are
// needed.
STRUCT(Node) {
    int x, y, z;
    float flag;
#ifdef MOMENTS
    Populations sent;
#endif
};

FN Node node_at(Cell cell, int x, int y, int z) {
    Node node;
    node.x = x;
    node.y = y;
    node.z = z;
    node.flag = flag_at(cell, x, y, z);
#ifdef MOMENTS
    node.sent = expand(load_state(cell, x, y, z), false);
#endif
    return node;
}

FN float population(Cell cell, Node node, int i) {
#ifdef MOMENTS
    return node.sent.f[i];
#else
    return load(cell, STATE, i, node.x, node.y, node.z);
#endif
}

// The net flux from one end of a link to the other.
FN float link_flux(Cell cell, Node start, Node end) {
    int cx = end.x - start.x, cy = end.y - start.y, cz = end.z - start.z;
    return population(cell, start, link_index(cx, cy, cz)) - population(cell, end, link_index(-cx, -cy, -cz));
}

// A diagonal link passes between two cells. Half its flux goes through each, or all if the other is solid. No
// scalar passes between two solid ones.
FN float link_share(Node end, Node other) {
    return end.flag == SOLID ? 0.0f : other.flag == SOLID ? 1.0f : 0.5f;
}

// What the diagonals of a square of four cells move through the face between its first two.
FN float square_flux(Cell cell, Node here, Node there, Node beside, Node ahead) {
    return multiply_add(link_share(ahead, beside), link_flux(cell, here, ahead),
                        link_share(beside, ahead) * link_flux(cell, beside, there));
}

// The same, with the square on the other side of that face.
FN float plane_flux(Cell cell, Node here, Node there, Node beside, Node ahead) {
    return square_flux(cell, here, there, beside, ahead) +
           square_flux(cell, here, there, node_at(cell, -beside.x, -beside.y, -beside.z),
                       node_at(cell, there.x - beside.x, there.y - beside.y, there.z - beside.z));
}

FN float face_flux(Cell cell, Node here, Node there, float diagonals) {
    float flux = link_flux(cell, here, there) + diagonals;
    return here.flag == SOLID || there.flag == SOLID || there.flag == SLIP ? 0.0f : flux;
}

// Through the upper face on each axis.
FN Vector air_fluxes(Cell cell) {
    Node here = node_at(cell, 0, 0, 0), x = node_at(cell, 1, 0, 0), y = node_at(cell, 0, 1, 0),
         z = node_at(cell, 0, 0, 1);
    Node xy = node_at(cell, 1, 1, 0), xz = node_at(cell, 1, 0, 1), yz = node_at(cell, 0, 1, 1);
    return vector(
        face_flux(cell, here, x, plane_flux(cell, here, x, y, xy) + plane_flux(cell, here, x, z, xz)),
        face_flux(cell, here, y, plane_flux(cell, here, y, x, xy) + plane_flux(cell, here, y, z, yz)),
        face_flux(cell, here, z, plane_flux(cell, here, z, x, xz) + plane_flux(cell, here, z, y, yz)));
}
