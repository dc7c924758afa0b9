#include <cpl_conv.h>
#include <gdal_utils.h>
#include <string.h>

#include "core/base/units.h"
#include "core/gis/shared_gdal.h"

enum { MAX_PIXELS = 1 << 28 };

// In metres. No ground lies beyond these.
static const double LOWEST = -9000, HIGHEST = 1e6;

// What files mark their holes with, and not all say so.
static const double USUAL_NO_DATA[] = {-99999, -32768, -32767, -9999, -999,  -99,  0,
                                       255,    999,    9999,   32767, 65535, 99999};

static bool check_size(GDALDatasetH dataset, txf_error *error) {
    int columns = GDALGetRasterXSize(dataset), rows = GDALGetRasterYSize(dataset);
    if (GDALGetRasterCount(dataset) < 1)
        return txf_fail(error, TXF_BAD_INPUT,
                        "the file has no band of its own; take one of its parts out with gdal_translate");
    return (double)columns * rows <= MAX_PIXELS ||
           txf_fail(error, TXF_BAD_INPUT,
                    "%d x %d pixels are more than the limit of %d; crop the raster with gdalwarp -te",
                    columns, rows, MAX_PIXELS);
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
    int columns = raster->columns, rows = raster->rows;
    *raster = placed ? (txf_raster){{t[0], t[3]}, {t[1], t[5]}, columns, rows, raster->heights}
                     : (txf_raster){{-0.5 * pixel * columns, 0.5 * pixel * rows},
                                    {pixel, -pixel},
                                    columns,
                                    rows,
                                    raster->heights};
    return true;
}

// ---- Values

static size_t pixel_count(const txf_raster *raster) { return (size_t)raster->columns * (size_t)raster->rows; }

// The stored values, with NaN where the band's mask says that there are none.
static bool read_values(txf_raster *raster, GDALRasterBandH band, txf_error *error) {
    int columns = raster->columns;
    uint8_t *mask = txf_allocate((size_t)columns, 1, error);
    bool ok = mask != NULL;
    for (int row = 0; ok && row < raster->rows; row++) {
        float *values = raster->heights + (size_t)row * (size_t)columns;
        ok = GDALRasterIO(band, GF_Read, 0, row, columns, 1, values, columns, 1, GDT_Float32, 0, 0) ==
                 CE_None &&
             GDALRasterIO(GDALGetMaskBand(band), GF_Read, 0, row, columns, 1, mask, columns, 1, GDT_Byte, 0,
                          0) == CE_None;
        for (int i = 0; i < columns; i++)
            if (!mask[i] || !(fabsf(values[i]) < 1e30F)) values[i] = NAN;
    }
    free(mask);
    return (ok && CPLGetLastErrorType() < CE_Failure) || txf_gdal_unreadable(error);
}

// Whether a stored value lies far from all others, which are worth `metres` each. A tower does too, but a
// hole reaches the raster's edge, or is lower than anything. Between buildings 0 is the ground.
static bool marks_holes(const txf_raster *raster, double value, double metres, bool is_terrain) {
    double least = INFINITY, most = -INFINITY;
    bool occurs = false, at_edge = false;
    for (size_t i = 0, columns = (size_t)raster->columns, count = pixel_count(raster); i < count; i++) {
        double stored = (double)raster->heights[i];
        occurs |= stored == value;
        at_edge |= stored == value && (i < columns || i + columns >= count || (i + 1) % columns < 2);
        if (stored < least && stored != value) least = stored;
        if (stored > most && stored != value) most = stored;
    }
    if (!occurs || least > most) return false;
    double gap = metres * fmax(least - value, value - most), range = metres * (most - least);
    if (value == 0)
        return least > 0 && gap > (is_terrain ? 20 : TXF_TALLEST_LIKELY) && (gap > range || gap > 100);
    return value < 0 ? gap > fmin(fmax(range, 50), 500)
                     : gap > fmax(range, 50) && (at_edge || gap > TXF_TALLEST_LIKELY);
}

// A band that names no unit has that of its map.
static double unit_of(GDALRasterBandH band) {
    const char *name = GDALGetRasterUnitType(band);
    OGRSpatialReferenceH system = GDALGetSpatialRef(GDALGetBandDataset(band));
    if (!name[0] && system && OSRIsProjected(system)) return OSRGetLinearUnits(system, NULL);
    double metres = 1;
    if (strcasestr(name, "survey") || strcasestr(name, "us-ft") || strcasestr(name, "ftUS") ||
        strcasestr(name, "foot_us"))
        return 1200 / 3937.0;
    if (strcasestr(name, "foot") || strcasestr(name, "feet") || EQUAL(name, "ft")) return TXF_FOOT;
    if (STARTS_WITH_CI(name, "centimet")) return 1e-2;
    if (STARTS_WITH_CI(name, "millimet")) return 1e-3;
    if (STARTS_WITH_CI(name, "decimet") || EQUAL(name, "dm")) return 0.1;
    txf_unit_parse(name, TXF_LENGTH, &metres, &(txf_error){0});
    return metres;
}

// Only then can a value be judged, or mixed with its neighbours.
static bool convert_to_metres(txf_raster *raster, GDALRasterBandH band, txf_gis_file *file,
                              txf_raster_source *source, txf_error *error) {
    if (file->height_unit == 0) file->height_unit = unit_of(band);
    double scale = file->height_unit * GDALGetRasterScale(band, NULL),
           offset = file->height_unit * GDALGetRasterOffset(band, NULL);
    for (int i = 0; source->guesses_no_data && isnan(source->no_data) && i < TXF_COUNT(USUAL_NO_DATA); i++)
        if (marks_holes(raster, USUAL_NO_DATA[i], fabs(scale), source->smooth))
            source->no_data = USUAL_NO_DATA[i];
    source->guesses_no_data &= !isnan(source->no_data);
    for (float *value = raster->heights; value < raster->heights + pixel_count(raster); value++) {
        double height = scale * (double)*value + offset;
        *value =
            *value != (float)source->no_data && height > LOWEST && height < HIGHEST ? (float)height : NAN;
    }
    return txf_raster_count(raster, -INFINITY) ||
           txf_fail(error, TXF_BAD_INPUT, "none of the raster's pixels has a height");
}

// ---- Into the world

// A dataset in memory, on the same grid as another, with the raster's own array as its band.
static GDALDatasetH wrap(const txf_raster *raster, GDALDatasetH like) {
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("MEM"), "", raster->columns, raster->rows, 0, GDT_Float32, NULL);
    char address[64] = "DATAPOINTER=";
    size_t length = strlen(address);
    CPLPrintPointer(address + length, raster->heights, (int)(sizeof address - length - 1));
    GDALAddBand(dataset, GDT_Float32, (char *[]){address, NULL});
    GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), NAN);
    double transform[6];
    GDALGetGeoTransform(like, transform);
    GDALSetGeoTransform(dataset, transform);
    return dataset;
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

static bool allocate(txf_raster *raster, GDALDatasetH dataset, txf_pool *pool, txf_error *error) {
    if (!check_size(dataset, error)) return false;
    raster->columns = GDALGetRasterXSize(dataset);
    raster->rows = GDALGetRasterYSize(dataset);
    raster->heights = txf_pool_allocate(pool, pixel_count(raster), sizeof *raster->heights, error);
    return raster->heights != NULL;
}

static bool project(txf_raster *raster, GDALDatasetH dataset, txf_gis_file *file,
                    const txf_raster_source *source, txf_error *error) {
    GDALDatasetH in_metres = wrap(raster, dataset),
                 warped = projected(in_metres, file, source->smooth, error);
    bool ok = warped && allocate(raster, warped, file->pool, error) &&
              place(raster, warped, source->pixel, error) &&
              read_values(raster, GDALGetRasterBand(warped, 1), error);
    if (warped) GDALClose(warped);
    GDALClose(in_metres);
    return ok;
}

txf_raster *txf_raster_read(txf_gis_file *file, txf_raster_source *source, txf_error *error) {
    GDALDatasetH dataset = txf_gdal_open(txf_gdal_begin(file->path, error).text, GDAL_OF_RASTER, error);
    if (dataset && GDALGetGeoTransform(dataset, (double[6]){0}) == CE_None)
        txf_gdal_choose_crs(file, GDALGetSpatialRef(dataset), error);
    txf_pool scratch = {0};
    txf_raster *raster = dataset ? txf_pool_allocate(file->pool, 1, sizeof *raster, error) : NULL;
    bool ok = raster && allocate(raster, dataset, file->found_crs ? &scratch : file->pool, error) &&
              read_values(raster, GDALGetRasterBand(dataset, 1), error) &&
              convert_to_metres(raster, GDALGetRasterBand(dataset, 1), file, source, error) &&
              (file->found_crs ? project(raster, dataset, file, source, error)
                               : place(raster, dataset, source->pixel, error));
    txf_pool_free(&scratch);
    if (dataset) GDALClose(dataset);
    txf_gdal_end();
    return ok ? raster : NULL;
}
