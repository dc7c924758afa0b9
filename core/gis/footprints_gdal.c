// Buildings from a layer of features. Their outlines are gathered first, and then projected all at once.
#include <string.h>

#include "core/base/spelling.h"
#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

enum { MOST_POINTS = 1 << 26 };

// Each ring is closed: its last point is its first.
typedef struct ring {
    int first, count;
    bool hole; // in the ring before it
    double base, top;
} ring;

typedef struct importer {
    txf_gis_file *file;
    txf_footprints *footprints;
    int height, levels, base, base_level, tags[2]; // fields, or -1
    bool takes_lines;
    txf_pool scratch;
    double (*points)[2];
    ring *rings;
    int point_count, ring_count;
    txf_error *error;
} importer;

// ---- Outlines

static bool add_point(importer *in, OGRGeometryH line, int index) {
    if (in->point_count == MOST_POINTS)
        return txf_fail(in->error, TXF_BAD_INPUT,
                        "the outlines have more than the limit of %d points; choose fewer with 'where'",
                        MOST_POINTS);
    double(*points)[2] = txf_pool_grow(&in->scratch, in->points, in->point_count, sizeof *points, in->error);
    if (!points) return false;
    in->points = points;
    OGR_G_GetPoint(line, index, &points[in->point_count][0], &points[in->point_count][1], &(double){0});
    in->point_count++;
    return true;
}

static bool add_ring(importer *in, OGRGeometryH line, ring r) {
    int count = OGR_G_GetPointCount(line);
    for (int i = 0; i < count; i++)
        if (!(fabs(OGR_G_GetX(line, i)) < 1e12 && fabs(OGR_G_GetY(line, i)) < 1e12)) return false;
    ring *rings =
        count >= 3 ? txf_pool_grow(&in->scratch, in->rings, in->ring_count, sizeof r, in->error) : NULL;
    if (!rings) return false;
    r.first = in->point_count;
    r.count = count + 1;
    in->rings = rings;
    rings[in->ring_count++] = r;
    for (int i = 0; i <= count; i++)
        if (!add_point(in, line, i % count)) return false;
    return true;
}

static bool is_loop(OGRGeometryH line) {
    int last = OGR_G_GetPointCount(line) - 1;
    return last > 2 && OGR_G_GetX(line, 0) == OGR_G_GetX(line, last) &&
           OGR_G_GetY(line, 0) == OGR_G_GetY(line, last);
}

static void add_outlines(importer *in, OGRGeometryH shape, ring r) {
    OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(shape));
    if (type == wkbLineString && in->takes_lines && is_loop(shape)) add_ring(in, shape, r);
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++) {
        r.hole = i > 0 && OGR_GT_IsSubClassOf(type, wkbPolygon);
        if (!OGR_GT_IsSubClassOf(type, wkbPolygon))
            add_outlines(in, OGR_G_GetGeometryRef(shape, i), r);
        else if (!add_ring(in, OGR_G_GetGeometryRef(shape, i), r) && !r.hole)
            return;
    }
}

// Returns whether it has any.
static bool add_shape(importer *in, OGRGeometryH shape, ring r) {
    int before = in->ring_count;
    OGRGeometryH straight =
        OGR_G_HasCurveGeometry(shape, false) ? OGR_G_GetLinearGeometry(shape, 0, NULL) : NULL;
    add_outlines(in, straight ? straight : shape, r);
    OGR_G_DestroyGeometry(straight);
    return in->ring_count > before;
}

// ---- Features

double txf_gdal_height(OGRFeatureH feature, int field, double unit) {
    return field >= 0 && OGR_F_IsFieldSetAndNotNull(feature, field)
               ? txf_height_parse(OGR_F_GetFieldAsString(feature, field), unit)
               : 0;
}

static bool is_tagged(OGRFeatureH feature, int field) {
    const char *tag = field >= 0 ? OGR_F_GetFieldAsString(feature, field) : "";
    return tag[0] && !EQUAL(tag, "no");
}

static double height_or_levels(const importer *in, OGRFeatureH feature, int height, int levels) {
    double metres = txf_gdal_height(feature, height, in->file->height_unit);
    return metres > 0 ? metres : in->footprints->level_height * txf_gdal_height(feature, levels, 1);
}

static void add_feature(importer *in, OGRFeatureH feature) {
    txf_footprints *f = in->footprints;
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    bool by_tags = in->tags[0] >= 0 && !f->where;
    if (by_tags && !is_tagged(feature, in->tags[0]) && !is_tagged(feature, in->tags[1])) {
        f->others++;
        return;
    }
    ring r = {.base = height_or_levels(in, feature, in->base, in->base_level),
              .top = height_or_levels(in, feature, in->height, in->levels)};
    bool without_height = r.top == 0;
    if (without_height && f->default_height > 0) r.top = r.base + f->default_height;
    if (!shape || OGR_G_IsEmpty(shape) || (!without_height && r.base >= r.top)) {
        f->broken++;
    } else if (!add_shape(in, shape, r)) {
        ++*(OGR_G_GetDimension(shape) < 2 ? &f->others : &f->broken);
    } else {
        f->without_height += without_height;
        f->buildings += r.top > 0;
    }
}

static txf_advice field_advice(OGRFeatureDefnH fields, const char *wanted) {
    enum { MOST = 255 };
    const char *names[MOST + 1] = {0};
    for (int i = 0; i < txf_min(OGR_FD_GetFieldCount(fields), MOST); i++)
        names[i] = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
    return txf_word_advice(wanted, names);
}

static int find_field(importer *in, OGRFeatureDefnH fields, const char *named, const char *usual) {
    int field = OGR_FD_GetFieldIndex(fields, named ? named : usual);
    if (named && field < 0)
        txf_error_set(in->error, TXF_BAD_INPUT, "the file has no field '%s'; %s", named,
                      field_advice(fields, named).text);
    return field;
}

static bool find_fields(importer *in, OGRFeatureDefnH fields) {
    const txf_footprints *f = in->footprints;
    in->height = find_field(in, fields, f->height, "height");
    in->levels = find_field(in, fields, f->levels, "building:levels");
    in->base = find_field(in, fields, f->base, "min_height");
    in->base_level = find_field(in, fields, NULL, "building:min_level");
    in->tags[0] = find_field(in, fields, NULL, "building");
    in->tags[1] = find_field(in, fields, NULL, "building:part");
    if (in->tags[0] < 0) in->tags[0] = in->tags[1];
    if (in->height < 0 && in->levels < 0 && f->default_height == 0)
        txf_error_set(in->error, TXF_BAD_INPUT,
                      "the file has no field 'height'. Name the right one in 'height' or 'levels', or give "
                      "'default_height'; %s",
                      field_advice(fields, "height").text);
    return in->error->status == TXF_OK;
}

static void read_features(importer *in, OGRLayerH layer) {
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature; !in->error->status && (feature = OGR_L_GetNextFeature(layer));) {
        add_feature(in, feature);
        OGR_F_Destroy(feature);
    }
}

// The GeoJSON driver has been through the whole file already, so what it reports now is only a bad geometry.
static bool read_layer(importer *in, OGRLayerH layer, bool forgives) {
    txf_footprints *f = in->footprints;
    if (!find_fields(in, OGR_L_GetLayerDefn(layer))) return false;
    if (f->where && OGR_L_SetAttributeFilter(layer, f->where) != OGRERR_NONE)
        return txf_fail(in->error, TXF_BAD_INPUT, "'where' is no condition on the file's fields: %s",
                        CPLGetLastErrorMsg());
    txf_footprints asked = *f;
    read_features(in, layer);
    if (!in->ring_count) { // a drawing has closed lines in place of polygons
        *f = asked;
        in->takes_lines = true;
        read_features(in, layer);
    }
    if (CPLGetLastErrorType() >= CE_Failure && !forgives) return txf_gdal_unreadable(in->error);
    if (f->buildings) return in->error->status == TXF_OK;
    if (f->without_height)
        return txf_fail(in->error, TXF_BAD_INPUT,
                        "none of its %d buildings has a height in the field '%s'; name another in 'height' "
                        "or 'levels', or give 'default_height'",
                        f->without_height, f->height ? f->height : "height");
    return txf_fail(in->error, TXF_BAD_INPUT, "the file has no polygon that %s",
                    f->where           ? "meets 'where'"
                    : in->tags[0] >= 0 ? "has a value in its field 'building'; choose them with 'where'"
                                       : "can be a building");
}

// ---- Into the world

static bool project(importer *in) {
    if (in->file->found_crs)
        return txf_bring_into_world(in->file->found_crs, in->file->origin, in->points[0],
                                    (size_t)in->point_count, 2, in->error);
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (int i = 0; i < in->point_count; i++)
        txf_bounds_add(&bounds, (double[]){in->points[i][0], in->points[i][1], 0});
    return txf_bounds_diagonal(&bounds) > 1 ||
           txf_fail(in->error, TXF_BAD_INPUT,
                    "the file does not say which coordinate system it is in, and its numbers look like "
                    "degrees; give its 'crs', such as EPSG:4326");
}

static bool add_prism(importer *in, const ring *first, const ring *end, txf_geometry *geometry) {
    txf_edge *edges = txf_pool_allocate(
        in->file->pool, (size_t)(end[-1].first + end[-1].count - first->first), sizeof *edges, in->error);
    int count = 0;
    for (const ring *r = first; edges && r < end; r++) {
        double twice = 0, (*p)[2] = in->points + r->first;
        for (int i = 1; i < r->count; i++) {
            edges[count++] = (txf_edge){{p[i - 1][0], p[i - 1][1]}, {p[i][0], p[i][1]}};
            twice += (p[i][0] - p[i - 1][0]) * (p[i][1] + p[i - 1][1] - 2 * p[0][1]);
        }
        in->footprints->area += (r->hole ? -0.5 : 0.5) * fabs(twice);
    }
    return edges &&
           txf_geometry_add_prism(geometry, in->file->pool, edges, count, first->base, first->top, in->error);
}

bool txf_footprints_read(txf_gis_file *file, txf_footprints *footprints, txf_geometry *geometry,
                         txf_error *error) {
    importer in = {.file = file, .footprints = footprints, .error = error};
    GDALDatasetH dataset = txf_gdal_open(file->path, GDAL_OF_VECTOR, error);
    OGRLayerH layer = dataset ? txf_gdal_layer(dataset, footprints->layer, error) : NULL;
    if (layer) txf_gdal_choose_crs(file, OGR_L_GetSpatialRef(layer), error);
    bool ok =
        layer &&
        read_layer(&in, layer, EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "GeoJSON")) &&
        project(&in);
    txf_gdal_close(dataset);
    for (int first = 0, end; ok && first < in.ring_count; first = end) {
        for (end = first + 1; end < in.ring_count && in.rings[end].hole;) end++;
        ok = in.rings[first].top == 0 || add_prism(&in, in.rings + first, in.rings + end, geometry);
    }
    geometry->buildings += footprints->buildings;
    txf_pool_free(&in.scratch);
    return ok;
}
