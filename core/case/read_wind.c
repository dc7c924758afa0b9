#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/case/sections.h"
#include "core/config/table.h"

static int by_height(const void *a, const void *b) {
    return txf_by_value(&((const txf_profile_point *)a)->height, &((const txf_profile_point *)b)->height);
}

// Reads the three RMS columns, or else k, or else the streamwise RMS or intensity. False if there are none.
static bool read_turbulence(txf_reader *r, const txf_node *row, double speed, txf_turbulence *turbulence) {
    const txf_node *rms[] = {txf_node_find(row, "u_rms"), txf_node_find(row, "v_rms"),
                             txf_node_find(row, "w_rms")},
                   *k = txf_node_find(row, "k"), *intensity = txf_node_find(row, "intensity");
    bool all = rms[0] && rms[1] && rms[2];
    *turbulence = txf_turbulence_with(txf_read_quantity(r, k, TXF_ENERGY_PER_MASS, TXF_NOT_NEGATIVE));
    for (int axis = 0; all && axis < 3; axis++)
        turbulence->rms[axis] = txf_read_quantity(r, rms[axis], TXF_SPEED, TXF_NOT_NEGATIVE);
    if (all || k || !(rms[0] || intensity)) return all || k;
    // A single hot wire measures only this component.
    double along = rms[0] ? txf_read_quantity(r, rms[0], TXF_SPEED, TXF_NOT_NEGATIVE)
                          : speed * txf_read_quantity(r, intensity, TXF_FRACTION, TXF_NOT_NEGATIVE);
    if (!rms[0] && along > speed)
        txf_node_fail(intensity, r->error,
                      "%s is more than 1; if it is a percentage, put %% in the column's header",
                      intensity->text);
    *turbulence = txf_turbulence_with(pow(along / txf_turbulence_with(1).rms[0], 2));
    return true;
}

// clang-format off
#define RMS_COLUMN(u) {u "_rms", {u "_rms", "rms_" u, "sigma_" u, u "_sigma", u "_std", "std_" u, u "_sd", \
                                  u "'", u "'_rms"}, false, true, TXF_SPEED}
static const txf_column PROFILE_COLUMNS[] = {
    {"z", {"z", "height", "z_fullscale"}, true, true, TXF_LENGTH},
    {"speed", {"U", "speed", "wind_speed", "velocity", "U_mean", "mean_speed", "mean_wind_speed"},
     true, true, TXF_SPEED},
    {"k", {"k", "tke", "turbulent_kinetic_energy", "turbulence_kinetic_energy"},
     false, true, TXF_ENERGY_PER_MASS},
    {"intensity", {"I_u", "TI", "TI_u", "intensity", "turbulence_intensity", "turbulent_intensity"},
     false, true, TXF_FRACTION},
    RMS_COLUMN("u"), RMS_COLUMN("v"), RMS_COLUMN("w"), {0}};
// clang-format on

static void read_measured(txf_reader *r, txf_node *node, txf_wind *wind) {
    const char *path = txf_read_path(r, node);
    txf_node *rows = path ? txf_table_read(r->pool, path, PROFILE_COLUMNS, r->error) : NULL;
    if (!rows) return;
    wind->points = txf_pool_allocate(r->pool, (size_t)txf_node_count(rows), sizeof *wind->points, r->error);
    if (!wind->points) return;
    for (txf_node *row = rows->first; row; row = row->next) {
        txf_profile_point *point = &wind->points[wind->point_count++];
        point->height = txf_read_number(r, row, "z", NULL, TXF_LENGTH, TXF_NOT_NEGATIVE);
        point->speed = txf_read_number(r, row, "speed", NULL, TXF_SPEED, TXF_NOT_NEGATIVE);
        bool turbulent = read_turbulence(r, row, point->speed, &point->turbulence);
        if (row == rows->first) wind->measured_turbulence = turbulent;
        if (turbulent != wind->measured_turbulence)
            txf_node_fail(row, r->error,
                          "some rows give the turbulence and others do not; give it in all or none");
    }
    if (!wind->measured_turbulence &&
        (rows->text[0] || txf_node_find(rows->first, "v_rms") || txf_node_find(rows->first, "w_rms")))
        txf_case_warn(
            txf_case_of(r),
            "%s: the gusts follow from the roughness, since the table has no column k, u_rms or TI%s%s",
            txf_node_place(node).text, rows->text[0] ? "; it does not use " : "", rows->text);
    qsort(wind->points, (size_t)wind->point_count, sizeof *wind->points, by_height);
    for (const txf_profile_point *p = wind->points + 1; p < wind->points + wind->point_count; p++)
        if (p->height == p[-1].height && p->speed != p[-1].speed)
            txf_node_fail(node, r->error, "%s gives two speeds at the height %g m", path, p->height);
}

double txf_read_bearing(txf_reader *r, const txf_node *node) {
    static const char *const points[] = {"N",   "NNE", "NE",  "ENE", "E",   "ESE", "SE",  "SSE", "S",
                                         "SSW", "SW",  "WSW", "W",   "WNW", "NW",  "NNW", NULL};
    int point = txf_word_index(txf_read_text(r, node), points);
    return point >= 0 ? 22.5 * point : txf_read_quantity(r, node, TXF_ANGLE, TXF_ANY_SIGN);
}

void txf_read_wind(txf_reader *r) {
    txf_wind *wind = &txf_case_of(r)->wind;
    wind->from = 270;
    txf_node *map = txf_node_find(txf_case_of(r)->tree, "wind");
    if (txf_node_is(map, "none") ||
        !txf_read_map(r, map, TXF_WORDS("speed", "at", "from", "roughness", "profile", "gusts")))
        return;
    wind->blows = true;
    wind->from = txf_read_bearing(r, txf_read_optional(r, map, "from", "270 deg"));

    txf_node *profile = txf_read_optional(r, map, "profile", "log");
    bool is_file = strpbrk(txf_read_text(r, profile), "./") != NULL;
    wind->profile =
        is_file ? TXF_MEASURED : (txf_profile_kind)txf_read_word(r, profile, TXF_WORDS("log", "uniform"));
    if (is_file) read_measured(r, profile, wind);

    const txf_node *speed = is_file ? txf_node_find(map, "speed") : txf_read_required(r, map, "speed");
    wind->speed = txf_read_quantity(r, speed, TXF_SPEED, TXF_POSITIVE);
    if (r->error->status) return;

    // A measured profile may be a scale model's, with no wind at 10 m and a roughness far under a city's.
    double top = wind->points ? wind->points[wind->point_count - 1].height : 0;
    char height[48], roughness[48];
    snprintf(height, sizeof height, "%.9g m", top > 0 ? fmin(top, 10) : 10);
    snprintf(roughness, sizeof roughness, "%.3g m", is_file ? fmax(txf_wind_fit_roughness(wind), 1e-6) : 0.1);
    txf_reading_case(r)->roughness_is_fitted = is_file && !txf_node_find(map, "roughness");
    const txf_node *at = txf_read_optional(r, map, "at", height);
    wind->at = txf_read_quantity(r, at, TXF_LENGTH, TXF_POSITIVE);
    wind->roughness = txf_read_number(r, map, "roughness", roughness, TXF_LENGTH, TXF_POSITIVE);
    if (!r->error->status && wind->speed > 0 && !(txf_wind_speed(wind, wind->at) > 0))
        txf_node_fail(at, r->error,
                      "the profile has no wind at this height, so it cannot be scaled to 'speed'");
}

void txf_read_gusts(txf_reader *r) {
    enum { MIN_CELLS = 8 };
    txf_case *c = txf_case_of(r);
    if (!c->wind.blows) return;
    int face = txf_case_inflow_face(c);
    bool fits = face >= 0 && txf_min(c->frame.cells[1 - face / 2], c->frame.cells[2]) >= MIN_CELLS;
    bool usual = fits && c->wind.profile != TXF_UNIFORM && c->smagorinsky > 0;
    txf_node *node = txf_read_optional(r, txf_node_find(c->tree, "wind"), "gusts", usual ? "{}" : "none");
    if (txf_node_is(node, "none")) return;
    if (node && node->kind != TXF_MAP) txf_node_fail(node, r->error, "expected none, or {seed: 1}");
    c->wind.gusts = true;
    c->wind.seed = txf_read_integer(
        r, txf_read_optional(r, txf_read_map(r, node, TXF_WORDS("seed", "period")), "seed", "1"), 0, INT_MAX);
    const txf_node *period = node ? txf_node_find(node, "period") : NULL;
    if (period && !txf_node_is(period, "none"))
        c->wind.period = txf_read_quantity(r, period, TXF_TIME, TXF_POSITIVE);
    if (node && !fits)
        txf_node_fail(node, r->error, "gusts need an inflow that is at least %d cells wide and high",
                      MIN_CELLS);
}
