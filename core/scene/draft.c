#include "core/scene/draft.h"

#include <jansson.h>
#include <stdlib.h>

#include "core/base/offline.h"
#include "core/base/units.h"
#include "core/gis/gis.h"
#include "core/gis/mesh_file.h"

typedef struct drafter {
    FILE *out;
    txf_gis_file file;
    txf_footprints footprints;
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
    const txf_mesh *mesh = txf_mesh_read(d->file.path, d->file.pool, d->error);
    if (!mesh) return;
    txf_bounds b = txf_mesh_bounds(mesh);
    bool y_up = txf_mesh_has_y_up(d->file.path) || txf_seems_to_lie_down(&b);
    if (y_up) b = (txf_bounds){{b.lo[0], -b.hi[2], b.lo[1]}, {b.hi[0], -b.lo[2], b.hi[1]}};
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
            y_up ? 'y' : 'z');
    if (d->file.crs) return;
    // Foundations may reach a little under z = 0.
    double rise = b.lo[2] < 0 && b.lo[2] > -0.25 * height ? 0 : -b.lo[2] * scale + 0.0;
    fprintf(d->out, "    offset: [0, 0, %.9g]  # in metres; this stands it on the ground\n", rise);
}

static double median_top(const txf_geometry *geometry, txf_error *error) {
    size_t count = (size_t)geometry->shape_count;
    double *tops = txf_allocate(count, sizeof *tops, error);
    if (!tops) return 0;
    for (size_t i = 0; i < count; i++) tops[i] = geometry->shapes[i].bounds.hi[2];
    qsort(tops, count, sizeof *tops, txf_by_value);
    double median = tops[count / 2];
    free(tops);
    return median;
}

static void draft_buildings(drafter *d) {
    txf_footprints *f = &d->footprints;
    txf_geometry geometry = {0};
    txf_quantity_parse(TXF_LEVEL_HEIGHT, TXF_LENGTH, 1, &f->level_height, d->error);
    f->default_height = f->height || f->levels ? 0 : 10;
    if (!txf_footprints_read(&d->file, f, &geometry, d->error)) return;
    bool too_tall = d->file.height_unit == 1 && geometry.tallest > TXF_TALLEST_LIKELY;
    double unit = too_tall ? TXF_FOOT : 1;
    txf_bounds bounds = txf_geometry_bounds(&geometry, 0, TXF_UNTURNED);
    bounds.lo[2] = 0;
    set_size(d, &bounds, 1, unit);
    write_text(d, "buildings", d->file.path);
    write_text(d, "layer", f->layer);
    write_text(d, "crs", d->file.crs);
    write_text(d, "height", f->height);
    if (f->height)
        fprintf(d->out, "    height_unit: %s  # %sThe tallest is then %.4g m high\n",
                too_tall || d->file.height_unit < 1 ? "ft" : "m",
                too_tall ? "a guess, since they are too tall for metres. " : "a guess. ", d->draft->size[2]);
    write_text(d, "levels", f->levels);
    if (f->levels)
        fputs("    level_height: " TXF_LEVEL_HEIGHT "  # for those that have only storeys\n", d->out);
    if (f->without_height)
        fprintf(d->out, "    default_height: %.3g m  # a guess, for the %d that have no height\n",
                unit * median_top(&geometry, d->error), f->without_height);
}

static void draft_raster(drafter *d, bool placed) {
    const txf_raster *raster = txf_raster_read(&d->file, placed ? 0 : 1, false, d->error);
    if (!raster) return;
    // Between buildings the height is 0. Ground seldom is, unless it is the sea.
    size_t known = txf_raster_count(raster, -INFINITY);
    bool terrain = d->draft->is_terrain =
        txf_raster_count(raster, -1e-6) < known || txf_raster_count(raster, 0) > known - known / 5;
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
    fprintf(d->out, "    height_unit: %s  # a guess. It then rises by %.4g m\n",
            centimetres               ? "cm"
            : d->file.height_unit < 1 ? "ft"
                                      : "m",
            d->draft->size[2]);
    if (!placed) fputs("    pixel: 1 m  # the file does not say; set it\n", d->out);
}

static void draft_file(void *context) {
    drafter *d = context;
    txf_gis_kind kind = TXF_FOOTPRINTS;
    if (txf_is_mesh_file(d->file.path))
        draft_mesh(d);
    else if (txf_gis_examine(&d->file, &kind, &d->footprints, d->error) && kind == TXF_FOOTPRINTS)
        draft_buildings(d);
    else if (!d->error->status)
        draft_raster(d, kind == TXF_PLACED_RASTER);
}

bool txf_draft_geometry(FILE *out, const char *path, const char *layer, const char *crs, txf_draft *draft,
                        txf_error *error) {
    txf_pool pool = {0};
    txf_path absolute;
    txf_error cause = {0};
    drafter d = {
        out,
        {.path = absolute.text, .crs = crs, .height_unit = 1, .origin = &(txf_origin){0}, .pool = &pool},
        {.layer = layer},
        draft,
        &cause};
    bool ok =
        txf_path_resolve(path, &absolute, error) &&
        (txf_offline(draft_file, &d, &cause) || txf_fail(error, cause.status, "%s: %s", path, cause.message));
    txf_pool_free(&pool);
    return ok && ((draft->size[2] > 0 && isfinite(draft->size[2])) ||
                  txf_fail(error, TXF_BAD_INPUT, "%s: all of it is flat", path));
}
