// The D3Q19 lattice: a cell's 19 populations, its 10 moments, and the transforms between them.
// Both are stored as differences from the fluid at rest, where floats are most precise.
#pragma once

#define THIRD (1.0f / 3.0f) // also the square of the speed of sound
#define SOUND_SPEED 0.57735027f

// DO(index, opposite index, cx, cy, cz) for each direction. Those that cross y come first and those that
// cross x next, which the tile relies on. A table, not a loop, so that every compiler sees constants.
// clang-format off
#define LINKS_Y(DO)  DO(0, 1, 0, 1, 0);   DO(1, 0, 0, -1, 0)
#define LINKS_XY(DO) DO(2, 3, 1, 1, 0);   DO(3, 2, -1, -1, 0);   DO(4, 5, 1, -1, 0);   DO(5, 4, -1, 1, 0)
#define LINKS_YZ(DO) DO(6, 7, 0, 1, 1);   DO(7, 6, 0, -1, -1);   DO(8, 9, 0, 1, -1);   DO(9, 8, 0, -1, 1)
#define LINKS_X(DO)  DO(10, 11, 1, 0, 0); DO(11, 10, -1, 0, 0)
#define LINKS_XZ(DO) DO(12, 13, 1, 0, 1); DO(13, 12, -1, 0, -1); DO(14, 15, 1, 0, -1); DO(15, 14, -1, 0, 1)
#define LINKS_Z(DO)  DO(16, 17, 0, 0, 1); DO(17, 16, 0, 0, -1)
#define EACH_LINK(DO) LINKS_Y(DO); LINKS_XY(DO); LINKS_YZ(DO); LINKS_X(DO); LINKS_XZ(DO); LINKS_Z(DO)
#define AT_REST(DO)  DO(18, 18, 0, 0, 0)
#define EACH_DIRECTION(DO) EACH_LINK(DO); AT_REST(DO)

// DO(i, j, cx, cy, cz) for the directions that move along x or y: i is (cx, cy, cz), and j is (-cx, -cy, cz).
#define LEVEL_PAIRS(DO) DO(0, 1, 0, 1, 0); DO(2, 3, 1, 1, 0); DO(4, 5, 1, -1, 0); DO(10, 11, 1, 0, 0)
#define SLOPING_PAIRS(DO) DO(6, 9, 0, 1, 1); DO(8, 7, 0, 1, -1); DO(12, 15, 1, 0, 1); DO(14, 13, 1, 0, -1)
#define EACH_PAIR(DO) LEVEL_PAIRS(DO); SLOPING_PAIRS(DO)
// clang-format on

#define POPULATION_CHANNELS 19
#define MOMENT_CHANNELS 10
#define CONSERVED_CHANNELS 4 // the first of the moments

// The index of a link in that table.
FN int link_index(int cx, int cy, int cz) {
    int sum = cx + cy + cz, backward = (cx != 0 ? cx : cy != 0 ? cy : cz) < 0 ? 1 : 0;
    int diagonals = (cz == 0 ? 2 : cx == 0 ? 6 : 12) + (sum == 0 ? 2 : 0);
    return (sum * sum == 1 ? 10 * cx * cx + 16 * cz * cz : diagonals) + backward;
}

STRUCT(Vector) { float x, y, z; };

STRUCT(Populations) { float f[POPULATION_CHANNELS]; };

// The Hermite moments up to second order: density less 1, momentum, and momentum flux less the pressure.
STRUCT(Moments) { float r, x, y, z, xx, yy, zz, xy, xz, yz; };

FN Vector vector(float x, float y, float z) {
    Vector v;
    v.x = x;
    v.y = y;
    v.z = z;
    return v;
}

FN Vector scaled(Vector v, float factor) { return vector(factor * v.x, factor * v.y, factor * v.z); }

// Left to itself, a compiler fuses different products in the kernels for one step and for two.
FN float inner(Vector a, Vector b) { return multiply_add(a.z, b.z, multiply_add(a.x, b.x, a.y * b.y)); }

// a + factor * b
FN Vector plus(Vector a, float factor, Vector b) {
    return vector(a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z);
}

FN Moments all_moments(float value) {
    Moments m;
    m.r = m.x = m.y = m.z = m.xx = m.yy = m.zz = m.xy = m.xz = m.yz = value;
    return m;
}

FN Moments at_rest(void) { return all_moments(0.0f); }

FN Vector velocity_of(Moments m) { return scaled(vector(m.x, m.y, m.z), 1.0f / (1.0f + m.r)); }

// A body force acts half before the collision and half after it, and the state is stored after both.
// The fluid's true velocity is the one in between.
FN Vector true_velocity(Moments m, Vector acceleration, bool solid) {
    return plus(velocity_of(m), solid ? 0.0f : -0.5f, acceleration);
}

// A Galilean boost: the same fluid moving faster by d, with the same viscous stress.
FN Moments boosted(Moments m, Vector d) {
    Vector gain = scaled(d, 1.0f + m.r);
    Vector mean = plus(vector(m.x, m.y, m.z), 0.5f, gain);
    m.xx += 2.0f * mean.x * d.x;
    m.yy += 2.0f * mean.y * d.y;
    m.zz += 2.0f * mean.z * d.z;
    m.xy += mean.x * d.y + mean.y * d.x;
    m.xz += mean.x * d.z + mean.z * d.x;
    m.yz += mean.y * d.z + mean.z * d.y;
    m.x += gain.x;
    m.y += gain.y;
    m.z += gain.z;
    return m;
}

// Fluid with the viscous stress of m, but another density and velocity.
FN Moments with_flow(Moments m, float r, Vector velocity) {
    m = boosted(m, scaled(velocity_of(m), -1.0f));
    m.r = r;
    return boosted(m, velocity);
}

// ---- From populations to moments: start with `empty_sum`, `add` each population, and finish with `summed`.

// Minus zero is the exact additive identity, so a compiler may drop the first addition. Plus zero is not.
FN Moments empty_sum(void) { return all_moments(-0.0f); }

// Adds the populations along (cx, cy, cz) and (-cx, -cy, cz), given as their sum and their difference.
FN Moments add_pair(Moments sum, int cx, int cy, int cz, float both, float difference) {
    // The directions are constants, so these tests cost nothing and spare the products with zero.
    sum.r += both;
    if (cx != 0) sum.x += FLOAT(cx) * difference;
    if (cy != 0) sum.y += FLOAT(cy) * difference;
    if (cz != 0) sum.z += FLOAT(cz) * both;
    if (cx != 0) sum.xx += both;
    if (cy != 0) sum.yy += both;
    if (cz != 0) sum.zz += both;
    if (cx * cy != 0) sum.xy += FLOAT(cx * cy) * both;
    if (cx * cz != 0) sum.xz += FLOAT(cx * cz) * difference;
    if (cy * cz != 0) sum.yz += FLOAT(cy * cz) * difference;
    return sum;
}

FN Moments add(Moments sum, int cx, int cy, int cz, float f) { return add_pair(sum, cx, cy, cz, f, f); }

// Adds the population f along (cx, cy, cz), and g along the opposite link.
FN Moments add_opposites(Moments sum, int cx, int cy, int cz, float f, float g) {
    Moments even = add(sum, cx, cy, cz, f + g), odd = add(sum, cx, cy, cz, f - g);
    even.x = odd.x;
    even.y = odd.y;
    even.z = odd.z;
    return even;
}

FN Moments summed(Moments sum) {
    float pressure = THIRD * sum.r;
    sum.xx -= pressure;
    sum.yy -= pressure;
    sum.zz -= pressure;
    return sum;
}

FN Moments moments_of(Populations p) {
    Moments sum = empty_sum();
#define ADD(i, opposite, cx, cy, cz) sum = add(sum, cx, cy, cz, p.f[i])
    EACH_DIRECTION(ADD);
    return summed(sum);
}

// ---- From moments to populations

// The population along (a, b), both +1 or -1, from the moments of the plane that it lies in.
FN float diagonal(float a, float b, float aabb, float ab, float abb, float aab) {
    // Each product fuses with a sum.
    return (0.25f * aabb + 0.25f * a * b * ab) + 0.25f * a * (abb + a * b * aab);
}

// Recursive regularisation: the third moments follow from the lower ones, so 10 moments are enough.
// A solid cell has no advective terms: its populations are linear in its momentum.
FN Populations expand(Moments m, bool solid) {
    Vector u = scaled(vector(m.x, m.y, m.z), solid ? 0.0f : 1.0f / (1.0f + m.r));
    float ax = m.xx - 2.0f * (m.x * u.x), ay = m.yy - 2.0f * (m.y * u.y), az = m.zz - 2.0f * (m.z * u.z);
    float xxy = THIRD * m.y + 2.0f * u.x * m.xy + u.y * ax, xxz = THIRD * m.z + 2.0f * u.x * m.xz + u.z * ax;
    float yyx = THIRD * m.x + 2.0f * u.y * m.xy + u.x * ay, yyz = THIRD * m.z + 2.0f * u.y * m.yz + u.z * ay;
    float zzx = THIRD * m.x + 2.0f * u.z * m.xz + u.x * az, zzy = THIRD * m.y + 2.0f * u.z * m.yz + u.y * az;
    float pressure = THIRD * m.r;
    // The fourth moments take a third of the advective flux, as the Maxwellian's do, and half of the viscous
    // stress, as its projection on the lattice does. A third of that too would triple the damping of eddies.
    float sixth = 0.5f * THIRD, rest = sixth * pressure;
    float fx = multiply_add(0.5f, m.xx, rest) - sixth * (m.x * u.x),
          fy = multiply_add(0.5f, m.yy, rest) - sixth * (m.y * u.y),
          fz = multiply_add(0.5f, m.zz, rest) - sixth * (m.z * u.z);
    float xxyy = fx + fy, xxzz = fx + fz, yyzz = fy + fz;

    // The populations along an axis take what the diagonals leave of its moments.
    Vector even =
        vector(pressure + m.xx - xxyy - xxzz, pressure + m.yy - xxyy - yyzz, pressure + m.zz - xxzz - yyzz);
    Vector odd = vector(m.x - yyx - zzx, m.y - xxy - zzy, m.z - xxz - yyz);

    Populations p;
#define ON_X(i, opposite, cx, cy, cz) p.f[i] = 0.5f * even.x + 0.5f * FLOAT(cx) * odd.x
#define ON_Y(i, opposite, cx, cy, cz) p.f[i] = 0.5f * even.y + 0.5f * FLOAT(cy) * odd.y
#define ON_Z(i, opposite, cx, cy, cz) p.f[i] = 0.5f * even.z + 0.5f * FLOAT(cz) * odd.z
#define IN_XY(i, opposite, cx, cy, cz) p.f[i] = diagonal(FLOAT(cx), FLOAT(cy), xxyy, m.xy, yyx, xxy)
#define IN_XZ(i, opposite, cx, cy, cz) p.f[i] = diagonal(FLOAT(cx), FLOAT(cz), xxzz, m.xz, zzx, xxz)
#define IN_YZ(i, opposite, cx, cy, cz) p.f[i] = diagonal(FLOAT(cy), FLOAT(cz), yyzz, m.yz, zzy, yyz)
    LINKS_X(ON_X);
    LINKS_Y(ON_Y);
    LINKS_Z(ON_Z);
    LINKS_XY(IN_XY);
    LINKS_XZ(IN_XZ);
    LINKS_YZ(IN_YZ);
    p.f[18] = xxyy + xxzz + yyzz - (m.xx + m.yy + m.zz);
    return p;
}

// The state of a solid cell, for moving-wall bounce-back. A population that would enter it is reflected, and
// gains what the solid cell sends along that link: 6 w (c . u), which is zero at a stationary wall.
FN Moments moving_wall(Vector velocity) {
    Moments m = at_rest();
    m.x = 2.0f * velocity.x;
    m.y = 2.0f * velocity.y;
    m.z = 2.0f * velocity.z;
    return m;
}

// DO(channel, member) for each moment, in the order in which they are stored.
// clang-format off
#define CONSERVED_MOMENTS(DO) DO(0, r); DO(1, x); DO(2, y); DO(3, z)
#define EACH_MOMENT(DO) CONSERVED_MOMENTS(DO); DO(4, xx); DO(5, yy); DO(6, zz); DO(7, xy); DO(8, xz); DO(9, yz)
// clang-format on
