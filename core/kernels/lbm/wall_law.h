// The law of the wall. To bounce populations back stops the fluid at a wall, but in a wind the layer that a
// wall really slows is far thinner than a cell. So the wall slides along under the cell, at the speed that
// leaves it just the stress of the log law (after Asmuth et al. 2021).
#pragma once

#include "core/kernels/lbm/state.h"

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

// A wall that slides at a velocity s gives back its second moments times s. This is the most that they give
// in any direction across a unit normal: the greater of their two eigenvalues in that plane.
FN float firmest_grip(Moments w, Vector normal) {
    Vector turned = vector(inner(normal, vector(w.xx, w.xy, w.xz)), inner(normal, vector(w.xy, w.yy, w.yz)),
                           inner(normal, vector(w.xz, w.yz, w.zz)));
    float across = inner(turned, normal), sum = w.xx + w.yy + w.zz - across;
    float squares = w.xx * w.xx + w.yy * w.yy + w.zz * w.zz + across * across +
                    2.0f * (w.xy * w.xy + w.xz * w.xz + w.yz * w.yz - inner(turned, turned));
    float gap_squared = 2.0f * squares - sum * sum; // under 1e-4 it is a rounding error
    return 0.5f * (sum + sqrt(gap_squared > 1e-4f ? gap_squared : 0.0f));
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
    Vector normal = vector(wall.x, wall.y, wall.z);
    // In a gap or a deep corner the walls have no one normal, and there the fluid sticks.
    float openness = clamp(5.0f * inner(normal, normal) / max(wall.r * wall.r, 1e-3f) - 1.0f, 0.0f, 1.0f);
    normal = scaled(normal, 1.0f / sqrt(max(inner(normal, normal), 1e-3f)));
    // This is exact on a flat wall and at 45 degrees, which grip alike in all directions. Elsewhere it falls
    // short, since to overshoot in any direction would feed on itself.
    float compliance = openness / max(firmest_grip(wall, normal), THIRD);

    EACH_LINK(SEND);
    // The stress is never less than the laminar one, half a cell from the wall.
    float drag = wall.r * fluid.wall_drag + (cell.z == 0 ? fluid.ground_drag - fluid.wall_drag : 0.0f);
    float friction = max(drag * sqrt(inner(u, u)), wall.r * 2.0f * THIRD * (fluid.tau - 0.5f));
    // What a still wall would take beyond that. Sliding across the normal would let fluid through.
    Vector excess = plus(scaled(vector(sent.x, sent.y, sent.z), 2.0f), -friction, u);
    return scaled(plus(excess, -inner(excess, normal), normal), compliance);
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
