#include <cpl_conv.h>
#include <gdal_utils.h>

#include "core/gis/shared_gdal.h"

enum { MOST_PIXELS = 1 << 28 };

// No ground lies beyond these. Files mark their holes with -9999 or 3e38, and not all say so.
static const double LOWEST = -9000, HIGHEST = 1e6;

static bool check_size(GDALDatasetH dataset, txf_error *error) {
    int columns = GDALGetRasterXSize(dataset), rows = GDALGetRasterYSize(dataset);
    if (GDALGetRasterCount(dataset) < 1)
        return txf_fail(error, TXF_BAD_INPUT,
                        "the file has no band of its own; take one of its parts out with gdal_translate");
    return (double)columns * rows <= MOST_PIXELS ||
           txf_fail(error, TXF_BAD_INPUT,
                    "%d x %d pixels are more than the limit of %d; crop the raster with gdalwarp -te",
                    columns, rows, MOST_PIXELS);
}

static bool place(txf_raster *raster, GDALDatasetH dataset, double pixel, txf_error *error) {
    double t[6];
    bool placed = GDALGetGeoTransform(dataset, t) == CE_None;
    if (placed == (pixel > 0))
        return txf_fail(error, TXF_BAD_INPUT, "%s",
                        placed ? "the file gives the size of its own pixels; leave 'pixel' out"
                               : "the file does not say how large its pixels are; give 'pixel'");
    if (placed && (t[2] != 0 || t[4] != 0 || !isnormal(t[1] * t[5]) || !isfinite(t[0] + t[3])))
        return txf_fail(
            error, TXF_BAD_INPUT,
            "the raster is turned, and has no coordinate system to turn it north by; give its 'crs'");
    int columns = GDALGetRasterXSize(dataset), rows = GDALGetRasterYSize(dataset);
    *raster = placed
                  ? (txf_raster){{t[0], t[3]}, {t[1], t[5]}, columns, rows, NULL}
                  : (txf_raster){
                        {-0.5 * pixel * columns, 0.5 * pixel * rows}, {pixel, -pixel}, columns, rows, NULL};
    return true;
}

// `original` is the band before it was projected.
static bool read_heights(txf_raster *raster, GDALRasterBandH band, GDALRasterBandH original,
                         const txf_gis_file *file, txf_error *error) {
    size_t count = (size_t)raster->columns * (size_t)raster->rows;
    float *heights = raster->heights = txf_pool_allocate(file->pool, count, sizeof *heights, error);
    if (!heights) return false;
    if (GDALRasterIO(band, GF_Read, 0, 0, raster->columns, raster->rows, heights, raster->columns,
                     raster->rows, GDT_Float32, 0, 0) != CE_None ||
        CPLGetLastErrorType() >= CE_Failure)
        return txf_gdal_unreadable(error);
    int has_holes;
    double hole = GDALGetRasterNoDataValue(band, &has_holes), scale = GDALGetRasterScale(original, NULL),
           offset = GDALGetRasterOffset(original, NULL);
    for (size_t i = 0; i < count; i++) {
        double height = file->height_unit * (scale * (double)heights[i] + offset);
        heights[i] =
            (has_holes && fabs(hole) < 1e30 && heights[i] == (float)hole) ||
                    !(heights[i] > (float)LOWEST && heights[i] < (float)HIGHEST && fabs(height) < HIGHEST)
                ? NAN
                : (float)height;
    }
    return txf_raster_count(raster, -INFINITY) ||
           txf_fail(error, TXF_BAD_INPUT, "none of the raster's pixels has a height");
}

static GDALDatasetH projected(GDALDatasetH dataset, const txf_gis_file *file, bool smooth, txf_error *error) {
    double t[6], middle[2];
    GDALGetGeoTransform(dataset, t);
    GDALApplyGeoTransform(t, 0.5 * GDALGetRasterXSize(dataset), 0.5 * GDALGetRasterYSize(dataset), &middle[0],
                          &middle[1]);
    if (!txf_bring_into_world(file->found_crs, file->origin, middle, 1, 2, error)) return NULL;
    OGRSpatialReferenceH system = txf_gdal_world(file->origin);
    char *world = NULL;
    OSRExportToWkt(system, &world);
    const char *words[] = {"-of",
                           "VRT",
                           "-ot",
                           "Float32",
                           "-dstnodata",
                           "nan",
                           "-et",
                           "0.01",
                           "-novshift",
                           "-r",
                           smooth ? "bilinear" : "near",
                           "-s_srs",
                           file->found_crs,
                           "-t_srs",
                           world,
                           NULL};
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew((char **)words, NULL);
    GDALDatasetH warped = options ? GDALWarp("", NULL, 1, &dataset, options, NULL) : NULL;
    GDALWarpAppOptionsFree(options);
    CPLFree(world);
    OSRRelease(system);
    if (!warped) txf_gdal_unreadable(error);
    return warped;
}

txf_raster *txf_raster_read(txf_gis_file *file, double pixel, bool smooth, txf_error *error) {
    GDALDatasetH dataset = txf_gdal_open(file->path, GDAL_OF_RASTER, error), warped = NULL;
    if (dataset && check_size(dataset, error) && GDALGetGeoTransform(dataset, (double[6]){0}) == CE_None) {
        txf_gdal_choose_crs(file, GDALGetSpatialRef(dataset), error);
        if (file->found_crs) warped = projected(dataset, file, smooth, error);
    }
    GDALDatasetH source = warped ? warped : dataset;
    txf_raster *raster = error->status ? NULL : txf_pool_allocate(file->pool, 1, sizeof *raster, error);
    bool ok = raster && check_size(source, error) && place(raster, source, pixel, error) &&
              read_heights(raster, GDALGetRasterBand(source, 1), GDALGetRasterBand(dataset, 1), file, error);
    if (warped) GDALClose(warped);
    txf_gdal_close(dataset);
    return ok ? raster : NULL;
}
