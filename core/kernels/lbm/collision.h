// The collision operators, regularised and BGK, and the Smagorinsky subgrid model, which makes this a
// large-eddy simulation (LES): its eddy viscosity lowers the relaxation rate where the flow is strained.
#pragma once

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"

// The non-equilibrium second moments, split into the deviatoric (shear) stress and the mean normal stress.
STRUCT(Stress) { float xx, yy, zz, xy, xz, yz, normal; };

FN Stress stress_of(Moments m) {
    Vector u = velocity_of(m);
    float xx = m.xx - m.x * u.x, yy = m.yy - m.y * u.y, zz = m.zz - m.z * u.z;
    Stress s;
    s.normal = THIRD * (xx + yy + zz);
    s.xx = xx - s.normal;
    s.yy = yy - s.normal;
    s.zz = zz - s.normal;
    s.xy = m.xy - m.x * u.y;
    s.xz = m.xz - m.x * u.z;
    s.yz = m.yz - m.y * u.z;
    return s;
}

// The norm of the shear stress, over the density.
FN float shear_of(Moments m) {
    Stress s = stress_of(m);
    float squares =
        s.xx * s.xx + s.yy * s.yy + s.zz * s.zz + 2.0f * (s.xy * s.xy + s.xz * s.xz + s.yz * s.yz);
    return sqrt(squares) * (1.0f / (1.0f + m.r));
}

// The Smagorinsky subgrid model. Returns 1 / tau, where tau (tau - tau0) = smagorinsky * shear / 4.
FN float relaxation_rate(Moments m, Fluid fluid) {
    return 1.0f / (0.5f * fluid.tau + 0.5f * sqrt(fluid.tau * fluid.tau + fluid.smagorinsky * shear_of(m)));
}

// The subgrid model's eddy viscosity, from the post-collision state. The collision scaled the shear by (1 -
// tau) / tau, so (tau - tau0) (1 - tau) = smagorinsky * shear / 4, of which this is the lower root.
FN float eddy_viscosity(Moments after, float tau0, float smagorinsky) {
    float room = max(1.0f - tau0, 1e-6f), strain = min(smagorinsky * shear_of(after), room * room);
    return THIRD * 0.5f * strain / (room + sqrt(max(room * room - strain, 0.0f)));
}

FN Moments relaxed(Moments m, float shear_rate, float normal_rate) {
    Stress s = stress_of(m);
    m.xx -= shear_rate * s.xx + normal_rate * s.normal;
    m.yy -= shear_rate * s.yy + normal_rate * s.normal;
    m.zz -= shear_rate * s.zz + normal_rate * s.normal;
    m.xy -= shear_rate * s.xy;
    m.xz -= shear_rate * s.xz;
    m.yz -= shear_rate * s.yz;
    return m;
}

FN Moments half_forced(Moments m, Fluid fluid) {
#ifdef FORCE
    m = boosted(m, scaled(vector(fluid.ax, fluid.ay, fluid.az), 0.5f));
#endif
    return m;
}

// The regularised collision, which keeps only the moments. The normal stress relaxes fully (a bulk
// viscosity): at the shear rate, sound would be undamped and fill a city with grid-scale noise.
FN Moments collide(Moments m, Fluid fluid) {
    return half_forced(relaxed(half_forced(m, fluid), relaxation_rate(m, fluid), 1.0f), fluid);
}

// The BGK collision: one relaxation rate for the moments and for the higher-order rest of each population.
FN Populations collide_bgk(Populations p, Fluid fluid) {
    Moments m = moments_of(p);
    float rate = relaxation_rate(m, fluid);
    Populations before = expand(m, false);
    Populations after = expand(half_forced(relaxed(half_forced(m, fluid), rate, rate), fluid), false);
#define KEEP_REST(i, opposite, cx, cy, cz) after.f[i] += (1.0f - rate) * (p.f[i] - before.f[i])
    EACH_DIRECTION(KEEP_REST);
    return after;
}
