// Reading a case: the order of its sections, and the small ones.
#include <libgen.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/scene/reader.h"

const char *const txf_statistic_names[] = {"speed",
                                           "k",
                                           "concentration",
                                           "speed_rms",
                                           "speed_ratio",
                                           "concentration_rms",
                                           "concentration_peak",
                                           "dosage",
                                           "arrival_time",
                                           NULL};

static txf_node *section(txf_reader *r, const char *key, const char *const *keys) {
    return txf_read_map(r, txf_read_optional(r, r->c->tree, key, "{}"), keys);
}

static double read_turbulence(txf_reader *r, txf_node *fluid) {
    txf_node *node = txf_read_optional(r, fluid, "turbulence", "smagorinsky");
    if (node && node->kind == TXF_SCALAR) {
        if (txf_read_word(r, node, TXF_WORDS("none", "smagorinsky")) == 0) return 0;
        node = txf_node_put(r->pool, fluid, "turbulence", r->error, "{smagorinsky: %g}", TXF_SMAGORINSKY);
    }
    const txf_node *constant =
        txf_read_required(r, txf_read_map(r, node, TXF_WORDS("smagorinsky")), "smagorinsky");
    double value = txf_read_quantity(r, constant, TXF_NUMBER, TXF_NOT_NEGATIVE);
    if (value > 1) txf_node_fail(constant, r->error, "must be at most 1; 0.1 to 0.2 is usual");
    return value;
}

// The defaults are those of air at 20 °C.
static void read_fluid(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *map =
        section(r, "fluid", TXF_WORDS("viscosity", "density", "turbulence", "collision", "acceleration"));
    c->viscosity = txf_read_quantity(r, txf_read_optional(r, map, "viscosity", "1.5e-5 m2/s"),
                                     TXF_DIFFUSIVITY, TXF_POSITIVE);
    c->density =
        txf_read_quantity(r, txf_read_optional(r, map, "density", "1.2 kg/m3"), TXF_DENSITY, TXF_POSITIVE);
    c->smagorinsky = read_turbulence(r, map);
    c->bgk = txf_read_word(r, txf_read_optional(r, map, "collision", "regularized"),
                           TXF_WORDS("regularized", "bgk")) == 1;
    txf_read_quantities(r, txf_read_optional(r, map, "acceleration", "[0, 0, 0]"), 3, TXF_ACCELERATION,
                        TXF_ANY_SIGN, c->acceleration);
}

static void read_tracer(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *tracer = section(r, "tracer", TXF_WORDS("diffusivity", "peak_window", "threshold"));
    c->peak_window =
        txf_read_quantity(r, txf_read_optional(r, tracer, "peak_window", "0 s"), TXF_TIME, TXF_NOT_NEGATIVE);
    c->threshold =
        txf_read_quantity(r, txf_read_optional(r, tracer, "threshold", "1 ug/m3"), TXF_DENSITY, TXF_POSITIVE);
    c->diffusivity = txf_read_quantity(r, txf_read_optional(r, tracer, "diffusivity", "1.5e-5 m2/s"),
                                       TXF_DIFFUSIVITY, TXF_NOT_NEGATIVE);
}

// A time whose default is a part of the duration.
static double read_share(txf_reader *r, txf_node *map, const char *key, double parts, txf_sign sign) {
    char fallback[48];
    snprintf(fallback, sizeof fallback, "%.9g s", r->c->duration / parts);
    return txf_read_quantity(r, txf_read_optional(r, map, key, fallback), TXF_TIME, sign);
}

static void read_time(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *map =
        txf_read_map(r, txf_read_required(r, c->tree, "time"), TXF_WORDS("duration", "average_from"));
    c->duration = txf_read_quantity(r, txf_read_required(r, map, "duration"), TXF_TIME, TXF_POSITIVE);
    c->default_average_from = !txf_node_find(map, "average_from");
    c->average_from = read_share(r, map, "average_from", 2, TXF_NOT_NEGATIVE);
    if (c->average_from > c->duration)
        txf_case_warn(c, "%s: this is after the end at %g s, so there will be nothing to average",
                      txf_node_place(txf_node_find(map, "average_from")).text, c->duration);
}

// Head height in a domain that a person could stand in. In a model or a box, as near to that as makes sense.
static double street_level(const txf_case *c) {
    double top = c->frame.cells[2] * c->frame.cell;
    if (c->faces[2][0].kind != TXF_WALL || c->faces[2][1].kind == TXF_WALL) return top / 2;
    return top >= 10 ? 1.5 : top / 20;
}

static void read_maps(txf_reader *r, txf_node *node) {
    txf_case *c = r->c;
    if (txf_node_is(node, "none")) return;
    char fallback[48];
    snprintf(fallback, sizeof fallback, "[%.4g m]", street_level(c));
    txf_node *list = txf_read_optional(r, txf_read_map(r, node, TXF_WORDS("heights")), "heights", fallback),
             *entry = txf_read_list(r, list);
    if (entry)
        c->map_heights =
            txf_pool_allocate(r->pool, (size_t)txf_node_count(list), sizeof *c->map_heights, r->error);
    for (double top = c->frame.cells[2] * c->frame.cell; c->map_heights && entry; entry = entry->next) {
        double height = c->map_heights[c->map_count++] =
            txf_read_quantity(r, entry, TXF_LENGTH, TXF_NOT_NEGATIVE);
        if (height > top)
            txf_node_fail(entry, r->error, "%g m is above the domain, which is %g m high", height, top);
    }
}

static void read_checkpoint(txf_reader *r, txf_node *node) {
    txf_case *c = r->c;
    c->write_checkpoints = !txf_node_is(node, "none");
    if (!c->write_checkpoints) return;
    const txf_node *every = txf_read_optional(r, txf_read_map(r, node, TXF_WORDS("every")), "every", "auto");
    if (txf_node_is(every, "none"))
        c->checkpoint_every = INFINITY;
    else if (!txf_node_is(every, "auto"))
        c->checkpoint_every = txf_read_quantity(r, every, TXF_TIME, TXF_POSITIVE);
}

static void read_output(txf_reader *r) {
    txf_case *c = r->c;
    txf_node *map = section(r, "output", TXF_WORDS("maps", "fields", "probes", "checkpoint"));
    read_maps(r, txf_read_optional(r, map, "maps", "{}"));
    txf_node *fields = txf_read_optional(r, map, "fields", "[speed, k, concentration]");
    c->write_fields = !txf_node_is(fields, "none");
    for (const txf_node *entry = c->write_fields ? txf_read_list(r, fields) : NULL; entry;
         entry = entry->next)
        c->statistics[txf_read_word(r, entry, txf_statistic_names)] = true;
    if (c->statistics[TXF_SPEED_RATIO] && !c->wind.blows)
        txf_node_fail(fields, r->error, "speed_ratio needs a 'wind'");
    txf_node *probes = txf_read_map(r, txf_read_optional(r, map, "probes", "{}"), TXF_WORDS("every"));
    c->default_probe_every = !txf_node_find(probes, "every");
    c->probe_every = read_share(r, probes, "every", 1000, TXF_POSITIVE);
    read_checkpoint(r, txf_read_optional(r, map, "checkpoint", "{}"));
}

static void read_sections(txf_reader *r) {
    txf_node *root = r->c->tree;
    if (txf_node_is_null(root))
        txf_node_fail(root, r->error, "the case is empty; 'texelflow example' lists some to start from");
    // A later format may have other keys, so it is the first thing to know.
    const txf_node *format = root->kind == TXF_MAP ? txf_read_optional(r, root, "format", "1") : NULL;
    if (txf_read_integer(r, format, 1, 1000) > 1)
        txf_node_fail(format, r->error, "this texelflow reads format 1; use a newer one");
    if (!txf_read_map(r, root,
                      TXF_WORDS("domain", "geometry", "wind", "ground", "walls", "fluid", "faces", "tracer",
                                "sources", "probes", "time", "output", "origin", "crs", "format")))
        return;
    txf_read_origin(r);
    txf_read_wind(r);
    txf_read_domain_centre(r);
    txf_read_geometry(r);
    txf_read_domain(r);
    txf_read_fix_origin(r);
    txf_read_faces(r);
    read_fluid(r);
    txf_read_walls(r);
    txf_read_gusts(r);
    read_tracer(r);
    read_time(r);
    txf_read_sources(r);
    txf_read_probes(r);
    read_output(r);
}

txf_case *txf_case_parse(const char *path, const char *text, size_t size, const char *const *settings,
                         txf_error *error) {
    txf_case *c = txf_allocate(1, sizeof *c, error);
    if (!c) return NULL;
    char *name = txf_pool_print(&c->pool, error, "%s", path),
         *folder = txf_pool_print(&c->pool, error, "%s", path);
    c->tree = txf_tree_parse(&c->pool, name, text, size, error);
    for (; c->tree && settings && *settings; settings++) txf_tree_set(&c->pool, c->tree, *settings, error);
    if (c->tree && !error->status) {
        txf_reader reader = {.c = c, .pool = &c->pool, .error = error, .folder = dirname(folder)};
        read_sections(&reader);
        txf_projection_destroy(reader.from_lon_lat);
        txf_projection_destroy(reader.from_crs);
    }
    if (!error->status) return c;
    txf_case_destroy(c);
    return NULL;
}

txf_case *txf_case_load(const char *path, const char *const *settings, txf_error *error) {
    size_t size = 0;
    char *text = txf_file_read(path, &size, error);
    txf_case *c = text ? txf_case_parse(path, text, size, settings, error) : NULL;
    free(text);
    return c;
}

static bool put_time(txf_case *c, txf_node *map, const char *key, double *time, double value,
                     txf_error *error) {
    if (*time == value) return true;
    *time = value;
    return txf_node_put(&c->pool, map, key, error, "%s s", txf_exact(value).text);
}

bool txf_case_inherit(txf_case *c, double average_from, double probe_every, txf_error *error) {
    txf_node *time = txf_node_find(c->tree, "time"),
             *probes = txf_node_find(txf_node_find(c->tree, "output"), "probes");
    return (!c->default_average_from ||
            put_time(c, time, "average_from", &c->average_from, average_from, error)) &&
           (!c->default_probe_every || put_time(c, probes, "every", &c->probe_every, probe_every, error));
}

int txf_case_entry(const txf_case *c) {
    for (int face = 0; face < 4; face++)
        if (c->faces[face / 2][face % 2].kind == TXF_INFLOW) return face;
    return -1;
}

void txf_case_destroy(txf_case *c) {
    if (!c) return;
    txf_voxel_file_close(c->geometry.voxels, &(txf_error){0});
    txf_pool_free(&c->pool);
    free(c);
}

void txf_case_warn(txf_case *c, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    txf_error lost = {0}; // with no memory even for this, the next allocation will say so
    const char *line = txf_pool_print(&c->pool, &lost, "%s", text);
    const char **lines =
        line ? txf_pool_grow(&c->pool, (void *)c->warnings, c->warning_count, sizeof *lines, &lost) : NULL;
    if (!lines) return;
    c->warnings = lines;
    lines[c->warning_count++] = line;
}
