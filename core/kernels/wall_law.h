// The law of the wall. To bounce populations back stops the fluid at a wall, but in a wind the layer that a
// wall really slows is far thinner than a cell. So the wall slides along under the cell, at the speed that
// leaves it just the stress of the log law (after Asmuth et al. 2021).
#pragma once

#include "core/kernels/state.h"

// c . v, without the products with zero.
FN float along_link(Vector v, int cx, int cy, int cz) {
    return (cx != 0 ? FLOAT(cx) * v.x : -0.0f) + (cy != 0 ? FLOAT(cy) * v.y : -0.0f) +
           (cz != 0 ? FLOAT(cz) * v.z : -0.0f);
}

// 6 w: the part of a flat wall's area that the link stands for.
FN float link_area(int cx, int cy, int cz) { return cx * cx + cy * cy + cz * cz == 1 ? THIRD : 0.5f * THIRD; }

FN float wall_area(Cell cell, int cx, int cy, int cz) {
    return solid_at(cell, cx, cy, cz) ? link_area(cx, cy, cz) : 0.0f;
}

// A population that meets a wall, less the momentum that the flow carries both ways along its link. That part
// is no friction, and to cancel it would drive the fluid on at an edge.
FN float rubbing(Cell cell, float f, Vector u, int cx, int cy, int cz) {
    float speed = along_link(u, cx, cy, cz);
    return (solid_at(cell, cx, cy, cz) ? f : 0.0f) - wall_area(cell, cx, cy, cz) * 0.75f * speed * speed;
}

// The velocity at which the walls slide beside a cell with those populations and moments.
FN Vector slip_of(Populations own, Moments m, Cell cell, Fluid fluid) {
#ifdef WALL_LAW
    Vector u = vector(m.x, m.y, m.z);
    // The moments of the links' areas are the wall's area, its normal, and how its sliding turns into force.
    Moments wall = empty_sum(), sent = empty_sum();
#define SURVEY(i, opposite, cx, cy, cz) wall = add(wall, cx, cy, cz, wall_area(cell, cx, cy, cz))
#define SEND(i, opposite, cx, cy, cz) sent = add(sent, cx, cy, cz, rubbing(cell, own.f[i], u, cx, cy, cz))
    EACH_LINK(SURVEY);
    EACH_LINK(SEND);
    Vector normal = vector(wall.x, wall.y, wall.z);

    // The stress is never less than the laminar one, half a cell from the wall.
    float drag = wall.r * fluid.wall_drag + (cell.z == 0 ? fluid.ground_drag - fluid.wall_drag : 0.0f);
    float friction = max(drag * square_root(inner(u, u)), wall.r * 2.0f * THIRD * (fluid.tau - 0.5f));
    // What a still wall would take beyond that. Sliding across the normal would let fluid through.
    Vector e = plus(scaled(vector(sent.x, sent.y, sent.z), 2.0f), -friction, u);
    e = plus(e, -inner(e, normal) / max(inner(normal, normal), 1e-3f), normal);

    // Sliding at a velocity s gives back the second moment times s. Along e, that is to cancel e.
    float given_back = wall.xx * e.x * e.x + wall.yy * e.y * e.y + wall.zz * e.z * e.z +
                       2.0f * (wall.xy * e.x * e.y + wall.xz * e.x * e.z + wall.yz * e.y * e.z);
    // In a gap or a deep corner the walls have no one normal, and there the fluid sticks.
    float openness = clamp(5.0f * inner(normal, normal) / max(wall.r * wall.r, 1e-3f) - 1.0f, 0.0f, 1.0f);
    return scaled(e, openness * inner(e, e) / max(given_back, 0.5f * THIRD * inner(e, e) + 1e-30f));
#else
    return vector(0.0f, 0.0f, 0.0f);
#endif
}

// What comes back of the population f that a cell sends along (cx, cy, cz): nothing, unless there is a wall.
FN float bounced(Cell cell, float f, Vector slip, int cx, int cy, int cz) {
#ifdef WALL_LAW
    f -= link_area(cx, cy, cz) * along_link(slip, cx, cy, cz);
#endif
    return solid_at(cell, cx, cy, cz) ? f : 0.0f;
}
