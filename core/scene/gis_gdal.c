#include <cpl_error.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/spelling.h"
#include "core/scene/gis_gdal.h"
#include "core/scene/units.h"

// ---- Projections. A txf_projection is GDAL's own handle.

OGRSpatialReferenceH txf_gdal_world(const txf_origin *origin) {
    OGRSpatialReferenceH world = OSRNewSpatialReference(NULL);
    if (origin) OSRSetAE(world, origin->lat, origin->lon, 0, 0);
    OSRSetWellKnownGeogCS(world, "WGS84");
    OSRSetAxisMappingStrategy(world, OAMS_TRADITIONAL_GIS_ORDER);
    return world;
}

static txf_projection *project_from(OGRSpatialReferenceH from, const txf_origin *origin, txf_error *error) {
    OGRSpatialReferenceH to = txf_gdal_world(origin);
    txf_projection *projection = OCTNewCoordinateTransformation(from, to);
    OSRRelease(to);
    if (!projection)
        txf_error_set(error, TXF_BAD_INPUT, "cannot project from this coordinate system: %s",
                      CPLGetLastErrorMsg());
    return projection;
}

txf_projection *txf_projection_create(const char *crs, const txf_origin *origin, txf_error *error) {
    // GDAL would also take a file or a URL here, and opening a case should fetch nothing.
    char *end = NULL;
    long code = strncasecmp(crs, "EPSG:", 5) == 0 ? strtol(crs + 5, &end, 10) : 0;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    OGRSpatialReferenceH from = OSRNewSpatialReference(NULL);
    txf_projection *projection = NULL;
    if (code > 0 && code <= INT_MAX && !*end && OSRImportFromEPSG(from, (int)code) == OGRERR_NONE) {
        OSRSetAxisMappingStrategy(from, OAMS_TRADITIONAL_GIS_ORDER);
        projection = project_from(from, origin, error);
    } else {
        txf_error_set(error, TXF_BAD_INPUT, "unknown coordinate system '%s'; give its code, as in EPSG:32618",
                      crs);
    }
    OSRRelease(from);
    CPLPopErrorHandler();
    return projection;
}

void txf_projection_destroy(txf_projection *projection) {
    if (projection) OCTDestroyCoordinateTransformation(projection);
}

bool txf_projection_apply(txf_projection *projection, double point[2], txf_error *error) {
    double x = point[0], y = point[1];
    CPLPushErrorHandler(CPLQuietErrorHandler);
    bool ok =
        OCTTransform(projection, 1, &point[0], &point[1], NULL) && isfinite(point[0]) && isfinite(point[1]);
    CPLPopErrorHandler();
    return ok || txf_fail(error, TXF_BAD_INPUT,
                          "(%.10g, %.10g) is no place on the Earth in its coordinate system. GeoJSON is in "
                          "longitude and latitude unless it has a \"crs\"",
                          x, y);
}

// ---- Footprints

typedef struct importer {
    txf_footprints *footprints;
    txf_projection *projection;
    txf_geometry *geometry;
    txf_pool *pool;
    txf_error *error;
} importer;

static bool add_polygon(const importer *in, OGRGeometryH polygon, double height) {
    int rings = OGR_G_GetGeometryCount(polygon), count = 0;
    for (int i = 0; i < rings; i++) count += OGR_G_GetPointCount(OGR_G_GetGeometryRef(polygon, i));
    txf_edge *edges = txf_pool_allocate(in->pool, (size_t)count, sizeof *edges, in->error), *next = edges;
    for (int i = 0; edges && i < rings; i++) {
        OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, i);
        int points = OGR_G_GetPointCount(ring);
        for (int j = 0; j < points; j++) {
            double point[] = {OGR_G_GetX(ring, j), OGR_G_GetY(ring, j)};
            if (!txf_projection_apply(in->projection, point, in->error)) return false;
            memcpy(next[j].from, point, sizeof point);
            memcpy(next[(j + points - 1) % points].to, point, sizeof point);
        }
        next += points;
    }
    return edges && txf_geometry_add_prism(in->geometry, in->pool, edges, count, 0, height, in->error);
}

static bool add_polygons(const importer *in, OGRGeometryH shape, double height) {
    if (OGR_GT_Flatten(OGR_G_GetGeometryType(shape)) == wkbPolygon) return add_polygon(in, shape, height);
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++)
        if (!add_polygons(in, OGR_G_GetGeometryRef(shape, i), height)) return false;
    return true;
}

// 0 if the feature has none that can be read.
static double height_of(OGRFeatureH feature, int field, double unit) {
    double height = 0;
    txf_error unreadable = {0};
    bool given =
        field >= 0 && OGR_F_IsFieldSetAndNotNull(feature, field) &&
        txf_quantity_parse(OGR_F_GetFieldAsString(feature, field), TXF_LENGTH, unit, &height, &unreadable);
    return given ? fmax(height, 0) : 0;
}

static bool add_feature(const importer *in, OGRFeatureH feature, int field) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    if (!shape || OGR_G_IsEmpty(shape) || OGR_G_GetDimension(shape) < 2) return true;
    double height = height_of(feature, field, in->footprints->height_unit);
    if (height == 0) {
        in->footprints->without_height++;
        height = in->footprints->default_height;
    }
    in->geometry->buildings += height > 0;
    return height == 0 || add_polygons(in, shape, height);
}

static bool report_no_field(OGRFeatureDefnH fields, const char *wanted, txf_error *error) {
    enum { MOST = 255 };
    const char *names[MOST + 1] = {0};
    for (int i = 0; i < txf_min(OGR_FD_GetFieldCount(fields), MOST); i++)
        names[i] = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
    return txf_fail(
        error, TXF_BAD_INPUT,
        "the file has no field '%s'. Name the right one in 'height', or give 'default_height'; %s", wanted,
        txf_word_advice(wanted, names).text);
}

bool txf_gdal_set_origin(txf_origin *origin, OGRSpatialReferenceH system, double x, double y,
                         txf_error *error) {
    double middle[] = {x, y};
    txf_projection *projection = project_from(system, NULL, error);
    bool ok = projection && txf_projection_apply(projection, middle, error);
    txf_projection_destroy(projection);
    *origin = (txf_origin){true, middle[0], middle[1]};
    return ok && ((fabs(origin->lon) <= 180 && fabs(origin->lat) <= 90) ||
                  txf_fail(error, TXF_BAD_INPUT,
                           "its middle, (%.10g, %.10g), is no longitude and latitude; GeoJSON in another "
                           "system needs a \"crs\"",
                           middle[0], middle[1]));
}

static bool find_middle(OGRLayerH layer, txf_origin *origin, txf_error *error) {
    OGREnvelope extent;
    if (OGR_L_GetExtent(layer, &extent, TRUE) != OGRERR_NONE)
        return txf_fail(error, TXF_BAD_INPUT, "the file has no polygons");
    return txf_gdal_set_origin(origin, OGR_L_GetSpatialRef(layer), 0.5 * (extent.MinX + extent.MaxX),
                               0.5 * (extent.MinY + extent.MaxY), error);
}

static bool read_layer(importer *in, OGRLayerH layer, txf_origin *origin) {
    const txf_footprints *footprints = in->footprints;
    if (!layer || !OGR_L_GetSpatialRef(layer))
        return txf_fail(in->error, TXF_BAD_INPUT, "the file does not say which coordinate system it is in");
    int field = OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(layer), footprints->height_field),
        before = in->geometry->buildings;
    if (field < 0 && footprints->default_height == 0)
        return report_no_field(OGR_L_GetLayerDefn(layer), footprints->height_field, in->error);
    if (!origin->known && !find_middle(layer, origin, in->error)) return false;

    in->projection = project_from(OGR_L_GetSpatialRef(layer), origin, in->error);
    bool ok = in->projection != NULL;
    OGR_L_ResetReading(layer);
    for (OGRFeatureH feature; ok && (feature = OGR_L_GetNextFeature(layer));) {
        ok = add_feature(in, feature, field);
        OGR_F_Destroy(feature);
    }
    txf_projection_destroy(in->projection);
    if (ok && CPLGetLastErrorType() >= CE_Failure)
        return txf_fail(in->error, TXF_BAD_INPUT, "GDAL cannot read all of the file: %s",
                        CPLGetLastErrorMsg());
    if (ok && in->geometry->buildings == before)
        return txf_fail(in->error, TXF_BAD_INPUT, "the file has no polygon with a height in the field '%s'",
                        footprints->height_field);
    return ok;
}

bool txf_footprints_read(txf_footprints *footprints, txf_origin *origin, txf_geometry *geometry,
                         txf_pool *pool, txf_error *error) {
    GDALAllRegister();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
    GDALDatasetH dataset = GDALOpenEx(footprints->path, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR,
                                      (const char *[]){"GeoJSON", NULL}, NULL, NULL);
    importer in = {.footprints = footprints, .geometry = geometry, .pool = pool, .error = error};
    bool ok = dataset ? read_layer(&in, GDALDatasetGetLayer(dataset, 0), origin)
                      : txf_fail(error, TXF_BAD_INPUT, "GDAL cannot read the file as GeoJSON: %s",
                                 CPLGetLastErrorMsg());
    if (dataset) GDALClose(dataset);
    CPLPopErrorHandler();
    return ok;
}
