#include "core/case/draft.h"

#include <jansson.h>
#include <stdlib.h>

#include "core/base/offline.h"
#include "core/base/units.h"
#include "core/gis/gis.h"
#include "core/gis/mesh_file.h"

typedef struct drafter {
    FILE *out;
    txf_gis_file file;
    txf_building_source source;
    txf_draft *draft;
    txf_error *error;
} drafter;

// A JSON string is also one in YAML, whatever is in it.
static void write_text(const drafter *d, const char *key, const char *text) {
    json_t *string = text ? json_string(text) : NULL;
    if (text && !string)
        txf_error_set(d->error, TXF_BAD_INPUT, "a case is UTF-8 text, and the name '%s' is not", text);
    if (!string) return;
    fprintf(d->out, "  %c %s: ", text == d->file.path ? '-' : ' ', key);
    json_dumpf(string, d->out, JSON_ENCODE_ANY);
    fputc('\n', d->out);
    json_decref(string);
}

static void set_size(const drafter *d, const txf_bounds *bounds, double across, double up) {
    for (int axis = 0; axis < 3; axis++)
        d->draft->size[axis] = txf_bounds_side(bounds, axis) * (axis < 2 ? across : up);
}

static void draft_mesh(const drafter *d) {
    txf_mesh *mesh = txf_mesh_read(d->file.path, d->file.pool, d->error);
    if (!mesh) return;
    int up = txf_mesh_find_up(mesh, txf_is_gltf(d->file.path) ? 1 : 2, &(bool){0});
    for (size_t i = 0; i < mesh->vertex_count; i++) txf_turn_upright(up, mesh->vertices[i]);
    txf_bounds b = txf_mesh_bounds(mesh);
    double height = txf_bounds_side(&b, 2), scale = height > 3 * TXF_TALLEST_LIKELY ? 1e-3 : 1;
    set_size(d, &b, scale, scale);
    write_text(d, "mesh", d->file.path);
    write_text(d, "crs", d->file.crs);
    fprintf(d->out,
            "    scale: %s  # a guess, since the file has no unit. It makes the mesh %.4g x %.4g m, and %.4g "
            "m high\n",
            scale < 1 ? "mm" : "m", d->draft->size[0], d->draft->size[1], d->draft->size[2]);
    fprintf(d->out,
            "    up: %c  # the file's axis that points up\n    rotation: 0 deg  # anticlockwise, seen from "
            "above\n",
            "xyz"[up]);
    if (d->file.crs) return;
    // Foundations may reach a little under z = 0.
    double rise = b.lo[2] < 0 && b.lo[2] > -0.25 * height ? 0 : -b.lo[2] * scale + 0.0;
    fprintf(d->out, "    offset: [0, 0, %.9g]  # in metres; this stands it on the ground\n", rise);
}

static void draft_heights(const drafter *d) {
    const txf_building_source *s = &d->source;
    write_text(d, "height", s->height);
    if (s->unit_is_ambiguous)
        fprintf(d->out,
                "    height_unit: " TXF_UNDECIDED_UNIT
                "  # choose one: %s. In metres the tallest is %.4g m high\n",
                s->unit_reason, d->draft->size[2]);
    else if (s->unit_reason)
        fprintf(d->out, "    height_unit: %s  # %s. The tallest is then %.4g m high\n",
                d->file.height_unit < 1 ? "ft" : "m", s->unit_reason, d->draft->size[2]);
    write_text(d, "levels", s->levels);
    if (s->levels)
        fputs("    level_height: " TXF_LEVEL_HEIGHT "  # for those that have only storeys\n", d->out);
}

static void draft_buildings(drafter *d) {
    static const double USUAL_HEIGHT = 10; // m
    txf_building_source *s = &d->source;
    txf_geometry geometry = {0};
    txf_features features = {0};
    txf_quantity_parse(TXF_LEVEL_HEIGHT, TXF_LENGTH, 1, &s->level_height, d->error);
    s->default_height = USUAL_HEIGHT;
    bool ok = txf_features_read(&d->file, s, &features, d->error);
    s->missing = s->has_heights ? TXF_ESTIMATE_HEIGHT : TXF_DEFAULT_HEIGHT;
    ok = ok && txf_buildings_add(&features, &geometry, d->file.pool, d->error);
    txf_pool_free(&features.pool);
    if (!ok) return;
    s->bounds.lo[2] = 0;
    set_size(d, &s->bounds, 1, 1);
    d->draft->asks_for_unit = s->unit_is_ambiguous && !s->solids;
    write_text(d, "buildings", d->file.path);
    write_text(d, "layer", s->layer);
    write_text(d, "crs", d->file.crs);
    if (!s->solids) draft_heights(d);
    if (s->without_height && s->has_heights)
        fprintf(d->out,
                "    default_height: auto  # the %d that have no height take that of their neighbours; or a "
                "length, or none\n",
                s->without_height);
    else if (s->without_height)
        fprintf(d->out, "    default_height: %g m  # a guess, since the file has no heights\n", USUAL_HEIGHT);
}

static void draft_raster(drafter *d, bool placed) {
    txf_raster_source source = {placed ? 0 : 1, .no_data = NAN, .guesses_no_data = true};
    txf_gis_file file = d->file;
    const txf_raster *raster = txf_raster_read(&file, &source, d->error);
    bool terrain = d->draft->is_terrain = raster && !txf_raster_shows_roofs(raster, TXF_TALLEST_LIKELY);
    if (terrain) { // in which 0 may mark holes
        source = (txf_raster_source){source.pixel, true, NAN, true};
        raster = txf_raster_read(&d->file, &source, d->error);
    }
    if (!raster) return;
    txf_bounds bounds = txf_raster_bounds(raster, terrain ? -(double)INFINITY : 0);
    if (!terrain) bounds.lo[2] = 0;
    bool centimetres = !terrain && !placed && bounds.hi[2] > TXF_TALLEST_LIKELY;
    set_size(d, &bounds, 1, centimetres ? 0.01 : 1);
    fputs(terrain ? "  # Taken as the elevation of the ground. If it is the height of buildings, write "
                    "'heights' for 'terrain'.\n"
                  : "  # Taken as the height of buildings. If it is the elevation of the ground, write "
                    "'terrain' for 'heights'.\n",
          d->out);
    write_text(d, terrain ? "terrain" : "heights", d->file.path);
    write_text(d, "crs", d->file.crs);
    fprintf(d->out, "    height_unit: %s  # %s. It then rises by %.4g m\n",
            centimetres             ? "cm"
            : file.height_unit == 1 ? "m"
                                    : "auto",
            file.height_unit == 1 ? "a guess" : "the file's own", d->draft->size[2]);
    if (source.guesses_no_data)
        fprintf(d->out, "    no_data: %g  # a guess: this value lies far from all others\n", source.no_data);
    if (!placed) fputs("    pixel: 1 m  # the file does not say; set it\n", d->out);
}

static void draft_file(void *context) {
    drafter *d = context;
    txf_gis_kind kind = TXF_FOOTPRINTS;
    if (txf_is_mesh_file(d->file.path))
        draft_mesh(d);
    else if (txf_gis_examine(&d->file, &kind, &d->source, d->error) && kind == TXF_FOOTPRINTS)
        draft_buildings(d);
    else if (!d->error->status)
        draft_raster(d, kind == TXF_PLACED_RASTER);
}

bool txf_draft_geometry(FILE *out, const char *path, const char *layer, const char *crs, txf_draft *draft,
                        txf_error *error) {
    txf_pool pool = {0};
    txf_path absolute;
    txf_error cause = {0};
    drafter d = {out,
                 {.path = absolute.text, .crs = crs, .origin = &(txf_origin){0}, .pool = &pool},
                 {.layer = layer, .is_draft = true},
                 draft,
                 &cause};
    bool ok =
        txf_path_resolve(path, &absolute, error) &&
        (txf_offline(draft_file, &d, &cause) || txf_fail(error, cause.status, "%s: %s", path, cause.message));
    txf_pool_free(&pool);
    return ok && ((draft->size[2] > 0 && isfinite(draft->size[2])) ||
                  txf_fail(error, TXF_BAD_INPUT, "%s: all of it is flat", path));
}
