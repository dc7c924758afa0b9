// The synthetic turbulence of the inflow.
#include <stdlib.h>
#include <string.h>

#include "core/solver/eddies.h"
#include "tests/support/support.h"

enum { WIDTH = 96, HEIGHT = 48 };

typedef float sheet[HEIGHT][WIDTH][WIND_CHANNELS];

static txf_model *model_with(const char *wind, const char *boundaries) {
    char yaml[512];
    snprintf(yaml, sizeof yaml,
             "{domain: {cells: [8, %d, %d], cell: 2}, wind: {%s}, faces: {%s}, time: {duration: 1}}", WIDTH,
             HEIGHT, wind, boundaries);
    return model_from(yaml);
}

static void draw(const txf_model *model, int64_t step, sheet values) {
    txf_eddies *eddies = txf_eddies_create(&model->setup, &problem);
    MUST(eddies);
    memset(values, 0, sizeof(sheet));
    txf_eddies_add(eddies, step, txf_box_of_size(WIDTH, 1, HEIGHT), values[0][0]);
    txf_eddies_destroy(eddies);
}

// The mean product of two components in a layer, with the second a number of steps later, in m2/s2.
static double covariance(const txf_model *model, int z, int a, int b, int lag) {
    enum { SAMPLES = 300 };
    txf_eddies *eddies = txf_eddies_create(&model->setup, &problem);
    txf_box layer = txf_box_slab(txf_box_of_size(WIDTH, 1, 1), 2, z, z + 1);
    double sum = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        float now[WIDTH][WIND_CHANNELS] = {0}, later[WIDTH][WIND_CHANNELS] = {0};
        txf_eddies_add(eddies, 3001 * i, layer, now[0]);
        txf_eddies_add(eddies, 3001 * i + lag, layer, later[0]);
        for (int y = 0; y < WIDTH; y++) sum += (double)(now[y][WIND_GUST + a] * later[y][WIND_GUST + b]);
    }
    txf_eddies_destroy(eddies);
    return sum / (SAMPLES * WIDTH) * model->speed_unit * model->speed_unit;
}

static void a_log_law_has_the_turbulence_of_a_surface_layer(void **state) {
    txf_model *model = model_with("speed: 5, roughness: 0.1", "");
    const double friction = 0.4 * 5 / log(101), rms[] = {2.4, 1.9, 1.25};
    for (int z = 6; z < 40; z *= 2) {
        for (int i = 0; i < 3; i++)
            assert_near(sqrt(covariance(model, z, i, i, 0)) / (rms[i] * friction), 1, 0.15);
        assert_near(covariance(model, z, 0, 2, 0) / (friction * friction), -1, 0.25);
    }
    txf_model_destroy(model);
}

static void a_profile_gives_its_own(void **state) {
    static const char *const tables[] = {"z,U,u_rms,v_rms,w_rms\n1,2,1.5,1.2,0.9\n91,6,0.6,0.48,0.36\n",
                                         "z,U,k\n1,2,2.25\n91,6,0.36\n"};
    for (int i = 0; i < 2; i++) {
        char wind[256];
        snprintf(wind, sizeof wind, "profile: %s", scratch_file("profile.csv", tables[i]));
        txf_model *model = model_with(wind, "");
        double k = 0; // at 31 m, a third of the way between the rows
        for (int axis = 0; axis < 3; axis++) k += 0.5 * covariance(model, 15, axis, axis, 0);
        assert_near(k / 1.44, 1, 0.15);
        txf_model_destroy(model);
    }
}

static double integral_length(const txf_model *model, int z) {
    enum { LAG = 40 };
    double sum = 0.5, variance = covariance(model, z, 0, 0, 0);
    for (int lag = LAG; lag < 25 * LAG; lag += LAG) sum += covariance(model, z, 0, 0, lag) / variance;
    return sum * LAG * model->setup.profile[z] * model->c->frame.cell;
}

// Measured boundary layers have about a third of their depth, and less near the ground (Counihan 1975).
static void eddies_grow_with_height(void **state) {
    txf_model *model = model_with("speed: 5, roughness: 0.1", "");
    double low = integral_length(model, 1), high = integral_length(model, 20);
    assert_near(high / 96, 0.35, 0.15);
    assert_near(low / high, 0.6, 0.3);
    txf_model_destroy(model);
}

static void gusts_bring_no_air_into_any_layer(void **state) {
    static sheet values;
    for (int periodic = 0; periodic < 2; periodic++) {
        txf_model *model = model_with("speed: 5", periodic ? "y: periodic" : "");
        draw(model, 777, values);
        for (int z = 0; z < HEIGHT; z++) {
            double net = 0, gross = 0;
            for (int y = 0; y < WIDTH; y++) {
                net += (double)values[z][y][WIND_GUST];
                gross += fabs((double)values[z][y][WIND_GUST]);
            }
            assert_below(fabs(net) / gross, 1e-5);
        }
        txf_model_destroy(model);
    }
}

// What a slope along the wind brings into a cell must leave it sideways. The rest would have to be pressure.
static void gusts_have_little_divergence(void **state) {
    static sheet before, now, after;
    txf_model *model = model_with("speed: 5", "");
    draw(model, 999, before);
    draw(model, 1000, now);
    draw(model, 1001, after);
    double divergence = 0, terms = 0;
    for (int z = 0; z < HEIGHT - 1; z++)
        for (int y = 0; y < WIDTH - 1; y++) {
            double du = 0, dv = 0, dw = 0; // at the corner between four cells
            for (int i = 0; i < 4; i++) {
                int j = y + i % 2, k = z + i / 2;
                du += (double)(before[k][j][WIND_GUST] - after[k][j][WIND_GUST]) /
                      (8 * model->setup.profile[k]);
                dv += (j - y - 0.5) * (double)now[k][j][WIND_GUST + 1];
                dw += (k - z - 0.5) * (double)now[k][j][WIND_GUST + 2];
            }
            divergence += pow(du + dv + dw, 2);
            terms += du * du + dv * dv + dw * dw;
        }
    assert_below(sqrt(divergence / terms), 0.01);
    txf_model_destroy(model);
}

static void another_seed_gives_other_gusts(void **state) {
    static sheet values[3];
    for (int i = 0; i < 3; i++) {
        txf_model *model = model_with(i == 2 ? "speed: 5, gusts: {seed: 2}" : "speed: 5", "");
        draw(model, 1LL << 40, values[i]);
        txf_model_destroy(model);
    }
    assert_memory_equal(values[0], values[1], sizeof(sheet));
    assert_memory_not_equal(values[0], values[2], sizeof(sheet));
}

static void gusts_with_a_period_return_reversed_after_half_of_it(void **state) {
    static sheet first, later;
    txf_model *model = model_with("speed: 5, roughness: 0.1, gusts: {period: 200 s}", "");
    draw(model, 70, first);
    draw(model, 70 + llround(100 / model->dt), later);
    double sums = 0, squares = 0;
    for (const float *a = first[0][0], *b = later[0][0]; a < first[0][0] + sizeof first / sizeof *a;
         a++, b++) {
        sums += pow(*a + *b, 2);
        squares += pow(*a, 2);
    }
    assert_below(sqrt(sums / squares), 1e-4);
    assert_near(sqrt(covariance(model, 12, 0, 0, 0)) / (2.4 * 0.4 * 5 / log(101)), 1, 0.15);
    txf_model_destroy(model);
}

// Sound would move the pressure of a whole cross-section, by rho c times the gusts that made it.
static void gusts_make_no_sound(void **state) {
    txf_model *model = model_from(
        "{domain: {cells: [40, 24, 16], cell: 2}, wind: {speed: 5}, faces: {z: slip}, time: {duration: 1}}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    advance(solver, 1500);
    double squares = 0;
    enum { LOOKS = 40, X = 20 };
    for (int i = 0; i < LOOKS; i++) {
        advance(solver, 13);
        cell_state *cells = state_of(solver);
        double density = 0;
        for (int j = 0; j < 24 * 16; j++) density += (double)cells[40 * j + X].density / (24 * 16);
        squares += density * density / LOOKS;
        free(cells);
    }
    assert_below((double)SOUND_SPEED * sqrt(squares) / model->setup.gusts[8].rms[0], 0.05);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_law_has_the_turbulence_of_a_surface_layer),
        cmocka_unit_test(a_profile_gives_its_own),
        cmocka_unit_test(eddies_grow_with_height),
        cmocka_unit_test(gusts_bring_no_air_into_any_layer),
        cmocka_unit_test(gusts_have_little_divergence),
        cmocka_unit_test(another_seed_gives_other_gusts),
        cmocka_unit_test(gusts_with_a_period_return_reversed_after_half_of_it),
        cmocka_unit_test(gusts_make_no_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
