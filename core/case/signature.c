#include "core/case/signature.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/case/heat.h"

#define RECORD(key, ...) json_object_set_new(signature, key, json_sprintf(__VA_ARGS__))

// An entry that starts with # is a hash, which messages do not show.
#define HASH "#%016" PRIx64

// To a micrometre, since another machine's map projection may differ in the last digits.
static double rounded(double length) { return round(length * 1e6) / 1e6 + 0.0; }

static void record_vector(json_t *signature, const char *key, const double v[3]) {
    RECORD(key, "[%.12g, %.12g, %.12g]", v[0] + 0.0, v[1] + 0.0, v[2] + 0.0);
}

static void record_wind(json_t *signature, const txf_wind *wind) {
    RECORD("wind", "%s", wind->blows ? "given" : "none");
    RECORD("wind.speed", "%.12g m/s", wind->speed);
    RECORD("wind.at", "%.12g m", wind->at);
    RECORD("wind.from", "%.12g deg", wind->from);
    RECORD("wind.roughness", "%.12g m", wind->roughness);
    RECORD("wind.gusts", wind->gusts ? "{seed: %d}" : "none", wind->seed);
    RECORD("wind.gusts.period", wind->period > 0 ? "%.15g s" : "none", wind->period);
    if (wind->profile == TXF_MEASURED)
        RECORD("wind.profile", HASH,
               txf_hash_bytes(wind->points, (size_t)wind->point_count * sizeof *wind->points));
    else
        RECORD("wind.profile", "%s", wind->profile == TXF_UNIFORM ? "uniform" : "log");
}

static void record_boundaries(json_t *signature, const txf_case *c) {

    for (int i = 0; i < 6; i++) {
        const txf_boundary *face = &c->boundaries[i / 2][i % 2];
        char key[48];
        int length = snprintf(key, sizeof key, "faces.%c_%s", "xyz"[i / 2], i % 2 ? "max" : "min");
        RECORD(key, "%s", txf_boundary_keys[face->kind]);
        snprintf(key + length, sizeof key - (size_t)length, ".wall.velocity");
        record_vector(signature, key, face->velocity);
    }
}

static void record_gases(json_t *signature, const txf_case *c) {
    RECORD("gases", c->gases->name ? "%d" : "none", c->gas_count);
    if (!c->gases->name) RECORD("tracer.diffusivity", "%.12g m2/s", c->gases->diffusivity);
    if (!c->gases->name) RECORD("tracer.threshold", "%.12g kg/m3", c->gases->threshold);
    for (const txf_gas *gas = c->gases; gas < c->gases + c->gas_count && gas->name; gas++) {
        char key[48];
        snprintf(key, sizeof key, "gases.%s", gas->name);
        RECORD(key,
               "number %d, with %.9g kg/mol%s, %.9g m2/s, a threshold of %.9g kg/m3 and a toxic exponent of "
               "%.9g",
               (int)(gas - c->gases) + 1, gas->molar_mass, gas->is_passive ? " but passive" : "",
               gas->diffusivity, gas->threshold, gas->toxic_exponent);
    }
}

static void record_heat(json_t *signature, const txf_case *c) {
    RECORD("fluid.temperature", txf_case_is_buoyant(c) ? "%.12g K" : "of no effect", c->temperature);
    RECORD("heat", c->has_heat ? "given" : "none");
    if (!c->has_heat) return;
    RECORD("fluid.prandtl", "%.9g", c->viscosity / c->thermal_diffusivity);
    for (int i = 0; i < TXF_SURFACES; i++) {
        char key[48];
        snprintf(key, sizeof key,
                 i == TXF_SOLIDS   ? "walls"
                 : i == TXF_GROUND ? "ground"
                                   : "faces.%c_%s.wall",
                 "xyz"[i / 2], i % 2 ? "max" : "min");
        RECORD(key, c->surfaces[i].temperature > 0 ? "at %.12g K" : "giving %.12g W/m2",
               c->surfaces[i].temperature + c->surfaces[i].flux);
    }
}

static uint64_t network_hash(const txf_case_source *source) {
    uint64_t hash = 0;
    for (int i = 0; i < 4 * source->point_count; i++) {
        double value = i % 4 < 3 ? 1e4 * source->points[i / 4].position[i % 4] : 1e15 * source->rates[i / 4];
        hash = txf_mix(hash ^ (uint64_t)llround(fmin(value, 1e18)));
    }
    return hash;
}

static void record_points(json_t *signature, const txf_case *c) {
    RECORD("sources", "a list of %d", c->source_count);
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++) {
        char key[256];
        char *suffix = key + snprintf(key, sizeof key, "sources.%.200s.", source->points->name);
        for (int i = 0; !source->rates && i < source->point_count; i++) {
            const double *p = source->points[i].position;
            sprintf(suffix, source->spread == TXF_AT_POINT ? "%s" : "%s.%d", txf_spread_keys[source->spread],
                    i);
            record_vector(signature, key, (double[]){rounded(p[0]), rounded(p[1]), rounded(p[2])});
        }
        sprintf(suffix, "%s", txf_spread_keys[source->spread]);
        if (source->spread != TXF_AT_POINT) RECORD(key, "%d positions", source->point_count);
        if (source->rates) RECORD(key, HASH, network_hash(source));
        sprintf(suffix, "gas");
        RECORD(key, "number %d", source->gas + 1);
        sprintf(suffix, "heat");
        RECORD(key, "%.9g K m3/s, %.9g K m3/kg and a jet of %.9g m4/s2", txf_source_heat(c, source) + 0.0,
               txf_source_warmth(c, source), txf_source_thrust(c, source));
        sprintf(suffix, "mass");
        RECORD(key, "%.12g kg at once", source->puff);
        sprintf(suffix, "rate");
        RECORD(key, "%.9g kg/s", source->rate);
        sprintf(suffix, "start");
        RECORD(key, "%.12g s", source->start);
        sprintf(suffix, "end");
        RECORD(key, "%.12g s", source->end);
    }
    uint64_t hash = 0;
    for (int i = 0; i < 3 * c->probe_count; i++)
        hash = txf_mix(hash ^ (uint64_t)llround(1e4 * c->probes[i / 3].position[i % 3]));
    RECORD("probes", HASH, hash);
}

// Causes come before their effects: another cell also changes the solid cells and the time step.
json_t *txf_model_signature(const txf_model *model) {
    const txf_case *c = model->c;
    json_t *signature = json_object();
    RECORD("domain.cell", "%.12g m", c->frame.cell);
    record_wind(signature, &c->wind);
    RECORD("domain.cells", "[%d, %d, %d]", c->frame.cells[0], c->frame.cells[1], c->frame.cells[2]);
    RECORD("domain.centre", "[%.12g, %.12g]", rounded(c->frame.centre[0]), rounded(c->frame.centre[1]));
    size_t box_bytes = (size_t)c->nest.count * sizeof *c->nest.boxes;
    RECORD("domain.nest", c->nest.count ? HASH : "none", txf_hash_bytes(c->nest.boxes, box_bytes));
    RECORD("geometry", HASH, model->geometry_hash);
    txf_geometry porous = {.porous = c->geometry.porous, .porous_count = c->geometry.porous_count};
    RECORD("geometry.trees", porous.porous_count ? HASH : "none", txf_geometry_hash(&porous));
    record_boundaries(signature, c);
    RECORD("fluid.viscosity", "%.12g m2/s", c->viscosity);
    RECORD("fluid.density", "%.12g kg/m3", c->density);
    RECORD("fluid.turbulence", "Cs = %.12g", c->smagorinsky);
    RECORD("ground.roughness", "%.12g m", c->ground_roughness);
    RECORD("walls.roughness", "%.12g m", c->wall_roughness);
    RECORD("fluid.collision", "%s", c->bgk ? "bgk" : "regularized");
    record_vector(signature, "fluid.acceleration", c->acceleration);
    RECORD("tracer.peak_window", "%.12g s", c->peak_window);
    record_gases(signature, c);
    record_heat(signature, c);
    record_points(signature, c);
    RECORD("time.spin_up", "%.12g s", c->spin_up);
    RECORD("time.coarse_spin_up", "%.12g s", c->nest.count ? c->coarse_spin_up : 0);
    // The duration matters only where it bounds the speed that a force can give, or nothing moves.
    RECORD("time.duration", "one that gives steps of %.12g s, and %d to the plume's", model->dt,
           model->setup.plume_stride);
    return signature;
}

bool txf_model_refuse(const txf_model *model, const char *key, txf_error *error, const char *format, ...) {
    const txf_node *node = model->c->tree;
    char path[256], reason[1024], *rest = path;
    snprintf(path, sizeof path, "%s", key);
    for (const txf_node *child; rest && (child = txf_node_find(node, strsep(&rest, ".")));) node = child;
    TXF_FORMAT(reason, sizeof reason, format);
    char line[16] = "";
    if (node->line) snprintf(line, sizeof line, ":%d", node->line);
    return txf_fail(error, TXF_BAD_INPUT, "%s%s: %s: %s", node->file, line, key, reason);
}

void txf_signature_numbers(const json_t *signature, const char *key, int count, double *numbers) {
    const char *text = json_string_value(json_object_get(signature, key));
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = text ? strtod(text + strcspn(text, "-0123456789"), &end) : 0;
        text = end;
    }
}

bool txf_model_match(const txf_model *model, json_t *earlier, txf_error *error) {
    json_t *signature = txf_model_signature(model);
    for (void *i = json_object_iter(earlier); i && !error->status; i = json_object_iter_next(earlier, i)) {
        const char *key = json_object_iter_key(i);
        const json_t *then = json_object_iter_value(i), *now = json_object_get(signature, key);
        if (json_equal(then, now)) continue;
        const char *was = json_string_value(then), *is = now ? json_string_value(now) : "missing";
        if (!was || was[0] == '#' || is[0] == '#')
            txf_model_refuse(model, key, error,
                             "this is not as it was in the checkpoint's run. " TXF_RESUME_REMEDY);
        else
            txf_model_refuse(model, key, error,
                             "this is %s, and was %s in the checkpoint's run. " TXF_RESUME_REMEDY, is, was);
    }
    json_decref(signature);
    return error->status == TXF_OK;
}
