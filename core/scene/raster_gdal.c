#include <cpl_conv.h>
#include <gdalwarper.h>

#include "core/scene/gis_gdal.h"

static bool unreadable(txf_error *error) {
    return txf_fail(error, TXF_BAD_INPUT, "GDAL cannot read the file as a raster: %s", CPLGetLastErrorMsg());
}

static bool place(txf_raster *raster, GDALDatasetH dataset, double pixel, txf_error *error) {
    double t[6];
    bool placed = GDALGetGeoTransform(dataset, t) == CE_None;
    if (placed == (pixel > 0))
        return txf_fail(error, TXF_BAD_INPUT, "%s",
                        placed ? "the file gives the size of its own pixels; leave 'pixel' out"
                               : "the file does not say how large its pixels are; give 'pixel'");
    if (placed && (t[2] != 0 || t[4] != 0 || t[1] <= 0 || t[5] >= 0))
        return txf_fail(error, TXF_BAD_INPUT,
                        "the raster is turned, and has no coordinate system to turn it north by");
    raster->columns = GDALGetRasterXSize(dataset);
    raster->rows = GDALGetRasterYSize(dataset);
    raster->pixel[0] = placed ? t[1] : pixel;
    raster->pixel[1] = placed ? -t[5] : pixel;
    raster->west = placed ? t[0] : -0.5 * pixel * raster->columns;
    raster->north = placed ? t[3] : 0.5 * pixel * raster->rows;
    return true;
}

static txf_raster *read_band(GDALDatasetH dataset, const txf_raster_file *file, txf_pool *pool,
                             txf_error *error) {
    txf_raster *raster = txf_pool_allocate(pool, 1, sizeof *raster, error);
    if (!raster || !place(raster, dataset, file->pixel, error)) return NULL;
    size_t count = (size_t)raster->columns * (size_t)raster->rows;
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    float *heights = raster->heights = txf_pool_allocate(pool, count, sizeof *heights, error);
    if (!heights) return NULL;
    if (GDALRasterIO(band, GF_Read, 0, 0, raster->columns, raster->rows, heights, raster->columns,
                     raster->rows, GDT_Float32, 0, 0) != CE_None) {
        unreadable(error);
        return NULL;
    }
    int has_holes;
    double hole = GDALGetRasterNoDataValue(band, &has_holes);
    for (size_t i = 0; i < count; i++)
        heights[i] =
            has_holes && heights[i] == (float)hole ? NAN : (float)(file->height_unit * (double)heights[i]);
    return raster;
}

static GDALDatasetH projected(GDALDatasetH dataset, txf_origin *origin, txf_error *error) {
    double t[6], x, y;
    GDALGetGeoTransform(dataset, t);
    GDALApplyGeoTransform(t, 0.5 * GDALGetRasterXSize(dataset), 0.5 * GDALGetRasterYSize(dataset), &x, &y);
    if (!origin->known && !txf_gdal_set_origin(origin, GDALGetSpatialRef(dataset), x, y, error)) return NULL;
    OGRSpatialReferenceH world = txf_gdal_world(origin);
    char *text = NULL;
    OSRExportToWkt(world, &text);
    GDALDatasetH warped = GDALAutoCreateWarpedVRT(dataset, NULL, text, GRA_NearestNeighbour, 0.01, NULL);
    CPLFree(text);
    OSRRelease(world);
    if (!warped) unreadable(error);
    return warped;
}

txf_raster *txf_raster_read(const txf_raster_file *file, txf_origin *origin, txf_pool *pool,
                            txf_error *error) {
    GDALAllRegister();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALDatasetH dataset = GDALOpenEx(file->path, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR,
                                      (const char *[]){"GTiff", "AAIGrid", "PNM", "PNG", NULL}, NULL, NULL);
    if (!dataset) unreadable(error);
    GDALDatasetH warped = dataset && GDALGetSpatialRef(dataset) ? projected(dataset, origin, error) : NULL;
    txf_raster *raster = error->status ? NULL : read_band(warped ? warped : dataset, file, pool, error);
    if (warped) GDALClose(warped);
    if (dataset) GDALClose(dataset);
    CPLPopErrorHandler();
    return raster;
}
