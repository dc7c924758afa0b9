// A txf_projection is GDAL's own handle.
#include <cpl_conv.h>
#include <string.h>

#include "core/gis/shared_gdal.h"

const bool txf_has_gdal = true;

OGRSpatialReferenceH txf_gdal_world(const txf_origin *origin) {
    OGRSpatialReferenceH world = OSRNewSpatialReference(NULL);
    if (origin) OSRSetAE(world, origin->lat, origin->lon, 0, 0);
    OSRSetWellKnownGeogCS(world, "WGS84");
    OSRSetAxisMappingStrategy(world, OAMS_TRADITIONAL_GIS_ORDER);
    return world;
}

OGRSpatialReferenceH txf_gdal_system(const char *crs, txf_error *error) {
    // GDAL would also take the name of a file, or a URL.
    bool is_code = strchr(crs, ':') && !strchr(crs, '/'),
         is_text = strchr(crs, '[') || strncmp(crs, "+proj=", 6) == 0;
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    bool known = (is_code || is_text) && OSRSetFromUserInput(system, crs) == OGRERR_NONE;
    CPLPopErrorHandler();
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    if (known) return system;
    OSRRelease(system);
    txf_error_set(error, TXF_BAD_INPUT, "unknown coordinate system '%.200s'; give its code, as in EPSG:32618",
                  crs);
    return NULL;
}

void txf_gdal_choose_crs(txf_gis_file *file, OGRSpatialReferenceH own, txf_error *error) {
    file->found_crs = file->crs ? file->crs : file->usual_crs;
    // A GeoPackage says that it has none with a system of this name.
    if (file->crs || !own || OSRIsLocal(own) || strncmp(OSRGetName(own), "Undefined ", 10) == 0) return;
    const char *authority = OSRGetAuthorityName(own, NULL), *code = OSRGetAuthorityCode(own, NULL);
    char *text = NULL;
    if (authority && code && strcmp(authority, "EPSG") == 0)
        file->found_crs = txf_pool_print(file->pool, error, "EPSG:%s", code);
    else if (OSRExportToWktEx(own, &text, (const char *[]){"FORMAT=WKT2", "MULTILINE=NO", NULL}) ==
             OGRERR_NONE)
        file->found_crs = txf_pool_print(file->pool, error, "%s", text);
    CPLFree(text);
}

// Only the first EPSG code is taken from a name, so that GDAL follows no URL in it. Germany's surveys have
// names of their own.
void txf_gdal_choose_named_crs(txf_gis_file *file, const char *name, txf_error *error) {
    const char *epsg = strcasestr(name, "EPSG"), *utm = strstr(name, "ETRS89_UTM"),
               *gk = strstr(name, "DHDN_3GK");
    long code = utm  ? 25800 + strtol(utm + strlen("ETRS89_UTM"), NULL, 10)
                : gk ? 31464 + strtol(gk + strlen("DHDN_3GK"), NULL, 10)
                     : 0;
    // A version such as 0 or 6.12 may come before the code.
    for (char *end; epsg && code < 1000 && *(epsg += strcspn(epsg, "0123456789")); epsg = end)
        code = strtol(epsg, &end, 10);
    OGRSpatialReferenceH own = code >= 1000 && code < 1000000 ? OSRNewSpatialReference(NULL) : NULL;
    if (own && OSRImportFromEPSG(own, (int)code) != OGRERR_NONE && !file->crs)
        txf_error_set(error, TXF_BAD_INPUT,
                      "the file's coordinate system '%.200s' is unknown; give its 'crs'", name);
    txf_gdal_choose_crs(file, error->status || file->crs ? NULL : own, error);
    if (own) OSRRelease(own);
}

txf_projection *txf_projection_create(const char *crs, const txf_origin *origin, txf_way way,
                                      txf_error *error) {
    OGRSpatialReferenceH system = txf_gdal_system(crs, error);
    if (!system) return NULL;
    OGRSpatialReferenceH world = txf_gdal_world(origin);
    OSRSetPROJEnableNetwork(false); // PROJ would otherwise fetch grids, if the environment lets it
    CPLPushErrorHandler(CPLQuietErrorHandler);
    txf_projection *projection = way == TXF_INTO_WORLD ? OCTNewCoordinateTransformation(system, world)
                                                       : OCTNewCoordinateTransformation(world, system);
    if (!projection)
        txf_error_set(error, TXF_BAD_INPUT, "cannot project with this coordinate system: %s",
                      CPLGetLastErrorMsg());
    CPLPopErrorHandler();
    OSRRelease(world);
    OSRRelease(system);
    return projection;
}

void txf_projection_destroy(txf_projection *projection) {
    if (projection) OCTDestroyCoordinateTransformation(projection);
}

static bool off_the_earth(const double point[2], txf_error *error) {
    return txf_fail(error, TXF_BAD_INPUT,
                    "(%.10g, %.10g) is no place on the Earth in its coordinate system. GeoJSON is in "
                    "longitude and latitude unless you give a 'crs'",
                    point[0], point[1]);
}

bool txf_projection_apply(txf_projection *projection, double *points, size_t count, size_t stride,
                          txf_error *error) {
    enum { BATCH = 512 };
    bool ok = true;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    for (size_t batch; ok && count; count -= batch) {
        double x[BATCH], y[BATCH];
        int done[BATCH] = {0};
        batch = count < BATCH ? count : BATCH;
        for (size_t i = 0; i < batch; i++) {
            x[i] = points[i * stride];
            y[i] = points[i * stride + 1];
        }
        OCTTransformEx(projection, (int)batch, x, y, NULL, done);
        for (size_t i = 0; ok && i < batch; i++, points += stride) {
            ok = (done[i] && isfinite(x[i]) && isfinite(y[i])) || off_the_earth(points, error);
            points[0] = x[i];
            points[1] = y[i];
        }
    }
    CPLPopErrorHandler();
    return ok;
}

static bool project(const char *crs, const txf_origin *origin, double *points, size_t count, size_t stride,
                    txf_error *error) {
    txf_projection *projection = txf_projection_create(crs, origin, TXF_INTO_WORLD, error);
    bool ok = projection && txf_projection_apply(projection, points, count, stride, error);
    txf_projection_destroy(projection);
    return ok;
}

// Longitudes are counted from the first, so that a town may lie across the date line.
static bool find_middle(const double *lon_lat, size_t count, size_t stride, txf_origin *origin,
                        txf_error *error) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (const double *p = lon_lat; p < lon_lat + count * stride; p += stride) {
        if (fabs(p[0]) > 360 || fabs(p[1]) > 90) return off_the_earth(p, error);
        txf_bounds_add(&bounds, (double[]){remainder(p[0] - lon_lat[0], 360), p[1], 0});
    }
    *origin = (txf_origin){true, remainder(lon_lat[0] + txf_bounds_middle(&bounds, 0), 360),
                           txf_bounds_middle(&bounds, 1)};
    return true;
}

// Always by way of longitude and latitude, so that a saved case, which knows its origin, gets the same bits.
bool txf_bring_into_world(const char *crs, txf_origin *origin, double *points, size_t count, size_t stride,
                          txf_error *error) {
    return project(crs, NULL, points, count, stride, error) &&
           (origin->known || find_middle(points, count, stride, origin, error)) &&
           project(TXF_LON_LAT, origin, points, count, stride, error);
}
