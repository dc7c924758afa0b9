#include "core/case/load.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/offline.h"
#include "core/case/sections.h"

static double read_turbulence(txf_reader *r, txf_node *fluid) {
    txf_node *node = txf_read_optional(r, fluid, "turbulence", "smagorinsky");
    if (node && node->kind == TXF_SCALAR) {
        if (txf_read_word(r, node, TXF_WORDS("none", "smagorinsky")) == 0) return 0;
        const txf_earlier_case *earlier = txf_reading_case(r)->options->earlier;
        node = txf_node_put(r->pool, fluid, "turbulence", r->error, "{smagorinsky: %.12g}",
                            earlier && earlier->smagorinsky > 0 ? earlier->smagorinsky : TXF_SMAGORINSKY);
    }
    const txf_node *constant =
        txf_read_required(r, txf_read_map(r, node, TXF_WORDS("smagorinsky")), "smagorinsky");
    double value = txf_read_quantity(r, constant, TXF_NUMBER, TXF_NOT_NEGATIVE);
    if (value > 1) txf_node_fail(constant, r->error, "must be at most 1; 0.1 to 0.2 is usual");
    return value;
}

// The defaults are those of air at 20 °C.
static void read_fluid(txf_reader *r, txf_case *c) {
    txf_node *map = txf_read_section(r, c->tree, "fluid",
                                     TXF_WORDS("viscosity", "density", "turbulence", "collision",
                                               "acceleration", "temperature", "prandtl"));
    c->viscosity = txf_read_number(r, map, "viscosity", "1.5e-5 m2/s", TXF_DIFFUSIVITY, TXF_POSITIVE);
    c->density = txf_read_number(r, map, "density", "1.2 kg/m3", TXF_DENSITY, TXF_POSITIVE);
    const txf_node *temperature = txf_read_optional(r, map, "temperature", "20 C");
    c->temperature = txf_read_temperature(r, temperature);
    if (c->temperature < 180 || c->temperature > 400)
        txf_node_fail(temperature, r->error,
                      "%g K is no temperature of the air; it must be from 180 to 400 K", c->temperature);
    c->thermal_diffusivity =
        c->viscosity / txf_read_number(r, map, "prandtl", "0.71", TXF_NUMBER, TXF_POSITIVE);
    c->smagorinsky = read_turbulence(r, map);
    c->bgk = txf_read_word(r, txf_read_optional(r, map, "collision", "regularized"),
                           TXF_WORDS("regularized", "bgk")) == 1;
    txf_read_quantities(r, txf_read_optional(r, map, "acceleration", "[0, 0, 0]"), 3, TXF_ACCELERATION,
                        TXF_ANY_SIGN, c->acceleration);
}

// A case with a climate needs no wind speed and no times. `study` has read its two sections by now, and any
// other command takes the case as one run.
static void take_study_defaults(txf_reader *r, txf_node *root) {
    if (txf_node_find(root, "climate") || txf_reading_case(r)->options->directions) {
        txf_node *wind = txf_read_optional(r, root, "wind", "{}"),
                 *time = txf_read_optional(r, root, "time", "{}");
        if (wind && wind->kind == TXF_MAP) txf_read_optional(r, wind, "speed", "5 m/s");
        if (time && time->kind == TXF_MAP) txf_read_optional(r, time, "duration", "auto");
    }
    txf_node_remove(root, "climate");
    txf_node_remove(root, "study");
}

static void read_sections(void *reader) {
    txf_reader *r = reader;
    const txf_case_reader *state = reader;
    txf_case *c = state->c;
    txf_node *root = c->tree;
    if (txf_node_is_null(root))
        txf_node_fail(root, r->error, "the case is empty; 'texelflow example' lists some to start from");
    if (txf_node_find(root, "lattice"))
        txf_node_fail(root, r->error, "this is a program, which 'texelflow kernel' takes");
    // Read the format first, since a later one may have other keys.
    const txf_node *format = root->kind == TXF_MAP ? txf_read_optional(r, root, "format", "1") : NULL;
    if (txf_read_integer(r, format, 1, 1000) > 1)
        txf_node_fail(format, r->error, "this texelflow reads format 1; use a newer one");
    if (!txf_read_map(r, root,
                      TXF_WORDS("domain", "geometry", "wind", "ground", "walls", "fluid", "faces", "tracer",
                                "gases", "sources", "probes", "steering", "time", "output", "origin", "crs",
                                "format", "climate", "study")))
        return;
    take_study_defaults(r, root);
    txf_read_origin(r);
    txf_read_wind(r);
    txf_read_domain_centre(r);
    txf_read_geometry(r);
    txf_read_fix_origin(r);
    read_fluid(r, c);
    txf_read_gases(r);
    txf_read_sources(r);
    txf_read_probes(r);
    txf_read_steering(r);
    if (state->options->earlier && state->options->earlier->has_tracer) txf_case_add_tracer(c, r->error);
    txf_read_domain(r);
    txf_read_boundaries(r);
    txf_read_nest(r);
    txf_read_walls(r);
    txf_read_gusts(r);
    txf_read_time(r);

    txf_read_output(r);
    txf_projection_destroy(state->from_lon_lat);
    txf_projection_destroy(state->from_crs);
}

// Reads the case's tree, or destroys the case.
static txf_case *read_case(txf_case *c, const char *path, const txf_case_options *options, txf_error *error) {
    char *name = txf_pool_print(&c->pool, error, "%s", path),
         *folder = txf_pool_print(&c->pool, error, "%s", path);
    if (c->tree && !error->status && txf_inputs_add(&c->inputs, &c->pool, name, error)) {
        txf_case_reader reader = {{&c->pool, error, dirname(folder), &c->inputs}, c, .options = options};
        txf_offline(read_sections, &reader, error);
    }
    if (!error->status) return c;
    txf_case_destroy(c);
    return NULL;
}

static txf_case *parse(const char *path, const char *text, size_t size, const char *const *settings,
                       const txf_earlier_case *earlier, txf_error *error) {
    txf_case *c = txf_allocate(1, sizeof *c, error);
    if (!c) return NULL;
    c->tree = txf_tree_parse(&c->pool, txf_pool_print(&c->pool, error, "%s", path), text, size, error);
    for (; c->tree && settings && *settings; settings++) txf_tree_set(&c->pool, c->tree, *settings, error);
    return read_case(c, path, &(txf_case_options){.earlier = earlier}, error);
}

txf_case *txf_case_from_tree(const char *path, const txf_node *tree, const txf_case_options *options,
                             txf_error *error) {
    txf_case *c = error->status ? NULL : txf_allocate(1, sizeof *c, error);
    if (c) c->tree = txf_node_copy(&c->pool, NULL, NULL, tree, error);
    return c ? read_case(c, path, options, error) : NULL;
}

txf_case *txf_case_open(const char *path, const char *text, const char *const *settings,
                        const txf_earlier_case *earlier, txf_error *error) {
    if (text) return parse(path, text, strlen(text), settings, earlier, error);
    size_t size = 0;
    char *file = txf_file_read(path, &size, error);
    txf_case *c = file ? parse(path, file, size, settings, earlier, error) : NULL;
    free(file);
    return c;
}

txf_case *txf_case_load(const char *path, const char *const *settings, txf_error *error) {
    return txf_case_open(path, NULL, settings, NULL, error);
}

txf_case *txf_case_parse(const char *path, const char *text, size_t size, const char *const *settings,
                         txf_error *error) {
    return parse(path, text, size, settings, NULL, error);
}
