// The wall model (law of the wall), and halfway bounce-back. Plain bounce-back imposes no slip, but in a wind
// the layer that a wall slows is far thinner than a cell. So the wall gets a slip velocity, chosen to leave
// just the shear stress of the log law (after Asmuth et al. 2021).
#pragma once

#include "core/kernels/lbm/state.h"

// c . v, without the products with zero.
FN float along_link(Vector v, int cx, int cy, int cz) {
    return (cx != 0 ? FLOAT(cx) * v.x : -0.0f) + (cy != 0 ? FLOAT(cy) * v.y : -0.0f) +
           (cz != 0 ? FLOAT(cz) * v.z : -0.0f);
}

// 6 w: the link's share of a flat wall's area.
FN float link_area(int cx, int cy, int cz) { return cx * cx + cy * cy + cz * cz == 1 ? THIRD : 0.5f * THIRD; }

FN float wall_area(Cell cell, int cx, int cy, int cz) {
    return solid_at(cell, cx, cy, cz) ? link_area(cx, cy, cz) : 0.0f;
}

// A population that meets a wall, less the advective momentum flux along its link. That part is not friction,
// and cancelling it would accelerate the fluid at an edge.
FN float friction_part(Cell cell, float f, Vector u, int cx, int cy, int cz) {
    float speed = along_link(u, cx, cy, cz);
    return (solid_at(cell, cx, cy, cz) ? f : 0.0f) - wall_area(cell, cx, cy, cz) * 0.75f * speed * speed;
}

// A slip velocity s returns the momentum W s, where W is the second moments of the links' areas. This is the
// larger eigenvalue of W in the plane tangent to a unit normal.
FN float max_eigenvalue(Moments w, Vector normal) {
    Vector wn = vector(inner(normal, vector(w.xx, w.xy, w.xz)), inner(normal, vector(w.xy, w.yy, w.yz)),
                       inner(normal, vector(w.xz, w.yz, w.zz)));
    float nwn = inner(wn, normal), sum = w.xx + w.yy + w.zz - nwn;
    float squares = w.xx * w.xx + w.yy * w.yy + w.zz * w.zz + nwn * nwn +
                    2.0f * (w.xy * w.xy + w.xz * w.xz + w.yz * w.yz - inner(wn, wn));
    float gap_squared = 2.0f * squares - sum * sum; // under 1e-4 it is a rounding error
    return 0.5f * (sum + sqrt(gap_squared > 1e-4f ? gap_squared : 0.0f));
}

// The wall model: the slip velocity of the walls beside a cell with those populations and moments.
FN Vector wall_slip(Populations own, Moments m, Cell cell, Fluid fluid) {
#ifdef WALL_LAW
    Vector u = vector(m.x, m.y, m.z);
    // The moments of the links' areas give the wall's area, its normal, and the force per unit slip velocity.
    Moments wall = empty_sum(), sent = empty_sum();
#define AREA(i, opposite, cx, cy, cz) wall = add(wall, cx, cy, cz, wall_area(cell, cx, cy, cz))
#define SEND(i, opposite, x, y, z) sent = add(sent, x, y, z, friction_part(cell, own.f[i], u, x, y, z))
    EACH_LINK(AREA);
    Vector normal = vector(wall.x, wall.y, wall.z);
    // In a gap or a deep corner the walls have no single normal, and no slip applies.
    float openness = clamp(5.0f * inner(normal, normal) / max(wall.r * wall.r, 1e-3f) - 1.0f, 0.0f, 1.0f);
    normal = scaled(normal, 1.0f / sqrt(max(inner(normal, normal), 1e-3f)));
    // Exact on a flat wall and at 45 degrees, where W is isotropic in the tangent plane. Elsewhere it
    // underestimates the slip, since an overshoot in any direction would be unstable.
    float compliance = openness / max(max_eigenvalue(wall, normal), THIRD);

    EACH_LINK(SEND);
    // The stress is never less than the laminar one, half a cell from the wall.
    float drag = wall.r * fluid.wall_drag + (cell.z == 0 ? fluid.ground_drag - fluid.wall_drag : 0.0f);
    float friction = max(drag * sqrt(inner(u, u)), wall.r * 2.0f * THIRD * (fluid.tau - 0.5f));
    // The momentum that a no-slip wall would take beyond that. Normal slip would let fluid through.
    Vector excess = plus(scaled(vector(sent.x, sent.y, sent.z), 2.0f), -friction, u);
    return scaled(plus(excess, -inner(excess, normal), normal), compliance);
#else
    return vector(0.0f, 0.0f, 0.0f);
#endif
}

// Bounce-back: what returns of the population f that a cell sends along (cx, cy, cz); 0 if there is no wall.
FN float bounce_back(Cell cell, float f, Vector slip, int cx, int cy, int cz) {
#ifdef WALL_LAW
    f -= link_area(cx, cy, cz) * along_link(slip, cx, cy, cz);
#endif
    return solid_at(cell, cx, cy, cz) ? f : 0.0f;
}
