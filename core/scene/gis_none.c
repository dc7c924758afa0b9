// What a build without GDAL says to a case that needs it.
#include "core/scene/gis.h"

static bool needs_gdal(txf_error *error) {
    return txf_fail(
        error, TXF_BAD_INPUT,
        "this needs GDAL, which this build lacks; run 'texelflow prepare' on the case where there is "
        "a full build, and bring its folder here");
}

txf_projection *txf_projection_create(const char *crs, const txf_origin *origin, txf_error *error) {
    needs_gdal(error);
    return NULL;
}

void txf_projection_destroy(txf_projection *projection) {}

bool txf_projection_apply(txf_projection *projection, double point[2], txf_error *error) {
    return needs_gdal(error);
}

bool txf_footprints_read(txf_footprints *footprints, txf_origin *origin, txf_geometry *geometry,
                         txf_pool *pool, txf_error *error) {
    return needs_gdal(error);
}

txf_raster *txf_raster_read(const txf_raster_file *file, txf_origin *origin, txf_pool *pool,
                            txf_error *error) {
    needs_gdal(error);
    return NULL;
}
