// The identities that the pointwise formulas must satisfy, on seeded random states.
#include "core/cpu/language.h"

#include "core/kernels/lbm/collision.h"

#include "core/kernels/common/host.h"

#include "core/base/hash.h"
#include "tests/support/support.h"

enum { TRIALS = 200 };

typedef struct direction {
    int opposite, c[3];
} direction;

static direction direction_at(int index) {
    direction table[POPULATION_CHANNELS];
#define ENTER(i, opposite, cx, cy, cz) \
    table[i] = (direction) {           \
        opposite, { cx, cy, cz }       \
    }
    EACH_DIRECTION(ENTER);
    return table[index];
}

static double weight_of(direction d) {
    int length = d.c[0] * d.c[0] + d.c[1] * d.c[1] + d.c[2] * d.c[2];
    return length == 0 ? 1 / 3.0 : length == 1 ? 1 / 18.0 : 1 / 36.0;
}

static float around_zero(uint64_t *seed, double size) { return (float)(size * (2 * txf_random(seed) - 1)); }

static Vector random_vector(uint64_t *seed, double size) {
    float x = around_zero(seed, size), y = around_zero(seed, size);
    return vector(x, y, around_zero(seed, size));
}

static Moments random_moments(uint64_t *seed) {
    Moments m;
#define RANDOMIZE(channel, member) m.member = around_zero(seed, (channel) ? 0.002 : 0.03)
    EACH_MOMENT(RANDOMIZE);
    return boosted(m, random_vector(seed, 0.1));
}

static void assert_same_moments(Moments a, Moments b) {
#define COMPARE(channel, member) assert_near((double)a.member, (double)b.member, 1e-7)
    EACH_MOMENT(COMPARE);
}

static void the_table_has_each_direction_once_with_its_opposite(void **state) {
    int observed = 0;
    for (int i = 0; i < POPULATION_CHANNELS; i++) {
        direction d = direction_at(i), back = direction_at(d.opposite);
        for (int axis = 0; axis < 3; axis++) assert_int_equal(d.c[axis], -back.c[axis]);
        assert_int_equal(d.c[0] * d.c[1] * d.c[2], 0);
        assert_int_equal(d.c[1] != 0, i < 10); // the order that the tile relies on
        assert_int_equal(d.c[0] != 0 || d.c[1] != 0, i < 16);
        observed |= 1 << (9 * d.c[0] + 3 * d.c[1] + d.c[2] + 13);
    }
    assert_int_equal(__builtin_popcount((unsigned)observed), POPULATION_CHANNELS);
}

static void expanding_keeps_the_moments(void **state) {
    for (uint64_t seed = 1, i = 0; i < TRIALS; i++) {
        Moments m = random_moments(&seed);
        assert_same_moments(moments_of(expand(m, false)), m);
    }
}

static void an_equilibrium_has_maxwells_third_moments(void **state) {
    for (uint64_t seed = 2, trial = 0; trial < TRIALS; trial++) {
        Vector v = random_vector(&seed, 0.1);
        float r = around_zero(&seed, 0.03);
        Populations p = expand(with_flow(at_rest(), r, v), false);
        double u[] = {(double)v.x, (double)v.y, (double)v.z};
        for (int a = 0; a < 3; a++)
            for (int b = (a + 1) % 3; b != a; b = (b + 1) % 3) {
                double aab = 0;
                for (int i = 0; i < POPULATION_CHANNELS; i++)
                    aab +=
                        direction_at(i).c[a] * direction_at(i).c[a] * direction_at(i).c[b] * (double)p.f[i];
                assert_near(aab, (1 + (double)r) * u[b] * (1 / 3.0 + u[a] * u[a]), 1e-7);
            }
    }
}

static void a_moving_wall_sends_six_w_c_dot_u(void **state) {
    Populations p = expand(moving_wall(vector(0.07F, -0.05F, 0)), true);
    for (int i = 0; i < POPULATION_CHANNELS; i++) {
        direction d = direction_at(i);
        assert_near((double)p.f[i], 6 * weight_of(d) * (0.07 * d.c[0] - 0.05 * d.c[1]), 1e-8);
    }
}

static void the_collision_keeps_mass_and_momentum_and_relaxes_the_stress(void **state) {
    for (uint64_t seed = 3, i = 0; i < TRIALS; i++) {
        Moments before = random_moments(&seed), after = collide(before, (Fluid){.tau = 0.8F});
        assert_true(after.r == before.r && after.x == before.x && after.y == before.y && after.z == before.z);
        assert_near((double)stress_of(after).normal, 0, 1e-8);
        assert_near((double)stress_of(after).xx, (1 - 1 / 0.8) * (double)stress_of(before).xx, 1e-8);
        assert_near((double)stress_of(after).yz, (1 - 1 / 0.8) * (double)stress_of(before).yz, 1e-8);
    }
}

static void bgk_moves_each_population_towards_equilibrium(void **state) {
    for (uint64_t seed = 4, trial = 0; trial < TRIALS; trial++) {
        Populations p = expand(random_moments(&seed), false);
        for (int i = 0; i < POPULATION_CHANNELS; i++) p.f[i] += around_zero(&seed, 1e-3);
        Moments m = moments_of(p);
        Populations equilibrium = expand(with_flow(at_rest(), m.r, velocity_of(m)), false),
                    after = collide_bgk(p, (Fluid){.tau = 0.7F});
        for (int i = 0; i < POPULATION_CHANNELS; i++)
            assert_near((double)after.f[i], (double)p.f[i] + (double)(equilibrium.f[i] - p.f[i]) / 0.7, 1e-7);
    }
}

static void the_eddy_viscosity_is_smagorinskys_and_can_be_recovered(void **state) {
    const double constant = 0.17;
    const Fluid fluid = {.tau = 0.501F, .smagorinsky = (float)(18 * M_SQRT2 * constant * constant)};
    for (uint64_t seed = 5, i = 0; i < TRIALS; i++) {
        Moments m = random_moments(&seed);
        double tau = 1 / (double)relaxation_rate(m, fluid), eddies = (tau - (double)fluid.tau) / 3;
        double strain =
            M_SQRT2 * 3 * (double)shear_of(m) / (2 * tau); // sqrt(2 S:S), from stress = -2 rho tau S / 3
        assert_near(eddies / (constant * constant * strain), 1, 1e-3);
        assert_near((double)eddy_viscosity(collide(m, fluid), fluid.tau, fluid.smagorinsky) / eddies, 1,
                    1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_has_each_direction_once_with_its_opposite),
        cmocka_unit_test(expanding_keeps_the_moments),
        cmocka_unit_test(an_equilibrium_has_maxwells_third_moments),
        cmocka_unit_test(a_moving_wall_sends_six_w_c_dot_u),
        cmocka_unit_test(the_collision_keeps_mass_and_momentum_and_relaxes_the_stress),
        cmocka_unit_test(bgk_moves_each_population_towards_equilibrium),
        cmocka_unit_test(the_eddy_viscosity_is_smagorinskys_and_can_be_recovered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
