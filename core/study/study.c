#include "core/study/study.h"

#include <limits.h>

#include "core/case/load.h"
#include "core/study/scenario_tree.h"

void txf_site_place(const txf_site *site, size_t pixel, double place[2]) {
    const size_t index[] = {pixel % (size_t)site->side, pixel / (size_t)site->side};
    for (int axis = 0; axis < 2; axis++)
        place[axis] =
            site->circle.centre[axis] + ((double)index[axis] + 0.5 * (1 - site->side)) * site->pixel;
}

size_t txf_site_pixel(const txf_site *site, const double place[2]) {
    size_t index[2];
    for (int axis = 0; axis < 2; axis++)
        index[axis] =
            (size_t)fmin(fmax((place[axis] - site->circle.centre[axis]) / site->pixel + 0.5 * site->side, 0),
                         site->side - 1);
    return index[1] * (size_t)site->side + index[0];
}

// For meshes, which have an inside only as cells. A point on a facade is not deep.
static bool is_deep_in_outlines(const txf_footprints *footprints, const double p[3]) {
    double step = 1.5 * footprints->frame.cell;
    for (int corner = 0; corner < 4; corner++)
        if (!txf_footprints_are_solid(footprints,
                                      (double[]){p[0] + (corner % 2 ? step : -step),
                                                 p[1] + (corner / 2 ? step : -step), p[2] + step}))
            return false;
    return true;
}

bool txf_scenario_covers(const txf_scenario *scenario, const double position[3]) {
    return txf_geometry_encloses(&scenario->c->geometry, position, 1e-3) ||
           is_deep_in_outlines(&scenario->footprints, position);
}

// A run keeps its maps and tables. Its fields and its checkpoint would take gigabytes, and must be asked for.
static void put_output_defaults(txf_reader *r, txf_node *tree) {
    txf_node *output = txf_read_optional(r, tree, "output", "{}");
    if (!output || output->kind != TXF_MAP) return;
    txf_read_optional(r, output, "fields", "none");
    txf_read_optional(r, output, "checkpoint", "none");
    txf_read_optional(r, output, "report", "none");
    txf_read_optional(r, output, "pressure", "buildings");
}

txf_node *txf_envelope_tree(txf_reader *r, const txf_study *study) {
    txf_node *tree = txf_node_copy(r->pool, NULL, NULL, study->tree, r->error);
    for (int i = 0; i < study->scenario_count; i++) txf_scenario_add(r, tree, study->scenarios[i].add);
    put_output_defaults(r, tree);
    return tree;
}

txf_case *txf_study_read_case(const txf_study *study, const txf_node *tree, const txf_case *geometry,
                              const txf_earlier_case *earlier, txf_error *error) {
    return txf_case_from_tree(study->path, tree,
                              &(txf_case_options){earlier, geometry, study->climate.sectors}, error);
}

void txf_study_free(txf_study *study) {
    for (txf_scenario *s = study->scenarios; s < study->scenarios + study->scenario_count; s++) {
        txf_footprints_free(&s->footprints);
        if (s->c != study->envelope) txf_case_destroy(s->c);
    }
    txf_case_destroy(study->envelope);
    txf_pool_free(&study->pool);
}

// ---- A run's case

txf_case *txf_study_fit(txf_study *study, int direction, txf_error *error) {
    txf_reader r = {&study->pool, .error = error};
    txf_node *tree = txf_envelope_tree(&r, study), *wind = txf_read_optional(&r, tree, "wind", "{}");
    txf_node_put(r.pool, wind, "from", error, "%s deg", txf_exact(txf_study_bearing(study, direction)).text);
    if (study->roughnesses[direction] > 0)
        txf_node_put(r.pool, wind, "roughness", error, "%s m", txf_exact(study->roughnesses[direction]).text);
    // Each direction has gusts of its own, so that the runs' errors are independent. Its scenarios share
    // them.
    const txf_wind *given = &study->envelope->wind;
    txf_node *gusts = given->gusts ? txf_read_optional(&r, wind, "gusts", "{}") : NULL;
    if (gusts)
        txf_node_put(r.pool, gusts, "seed", error, "%d", (int)(((int64_t)given->seed + direction) % INT_MAX));
    txf_node *maps = txf_read_optional(&r, txf_node_find(tree, "output"), "maps", "{}");
    const txf_circle *site = &study->site.circle;
    if (maps && maps->kind == TXF_MAP)
        txf_node_put(r.pool, maps, "extent", error, "{centre: [%.9g, %.9g], radius: %.9g}", site->centre[0],
                     site->centre[1], site->radius);
    const txf_node *origin = txf_node_find(study->envelope->tree, "origin");
    if (origin) txf_node_copy(r.pool, tree, "origin", origin, error);
    return txf_study_read_case(study, tree, study->envelope, NULL, error);
}

// A study averages each direction briefly, and a gust that lingers would bias it. Over a period they cancel.
static const txf_node *with_period(const txf_case *fitted, const txf_earlier_case *earlier, txf_pool *pool,
                                   txf_error *error) {
    double period = earlier ? earlier->gust_period : fitted->duration - fitted->average_from;
    txf_node *tree = txf_node_copy(pool, NULL, NULL, fitted->tree, error);
    txf_node *gusts = tree && fitted->wind.gusts ? txf_node_find(txf_node_find(tree, "wind"), "gusts") : NULL;
    if (gusts && period > 0 && !txf_node_find(gusts, "period"))
        txf_node_put(pool, gusts, "period", error, "%.15g s", period);
    return tree;
}

txf_case *txf_study_case(txf_study *study, const txf_scenario *scenario, const txf_case *fitted,
                         const txf_earlier_case *earlier, txf_error *error) {
    const txf_node *tree = with_period(fitted, earlier, &study->pool, error);
    txf_case *c = tree ? txf_study_read_case(study, tree, scenario->c, earlier, error) : NULL;
    if (!c) return NULL;
    int open = 0;
    for (int i = 0; i < c->probe_count; i++)
        if (!txf_scenario_covers(scenario, c->probes[i].position)) c->probes[open++] = c->probes[i];
    bool has_lost = open < c->probe_count;
    c->probe_count = open;
    c->footprints = &scenario->footprints;
    if (!has_lost || txf_case_put_probes(c, error)) return c;
    txf_case_destroy(c);
    return NULL;
}
