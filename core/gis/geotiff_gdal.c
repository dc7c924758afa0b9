#include <gdal_frmts.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/gis/shared_gdal.h"

struct txf_geotiff {
    txf_path path;
    GDALDatasetH dataset;
};

static bool cannot_write(const txf_geotiff *tiff, txf_error *error) {
    return txf_fail(error, TXF_FAILED, "cannot write %s: %s", tiff->path.text, CPLGetLastErrorMsg());
}

txf_geotiff *txf_geotiff_create(const char *path, const txf_raster *grid, const char *crs,
                                const char *quantity, const char *unit, txf_error *error) {
    txf_geotiff *tiff = txf_allocate(1, sizeof *tiff, error);
    if (!tiff) return NULL;
    snprintf(tiff->path.text, sizeof tiff->path.text, "%s", path);
    OGRSpatialReferenceH system = crs ? txf_gdal_system(crs, error) : NULL;
    GDALRegister_GTiff();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
    const char *options[] = {"COMPRESS=DEFLATE", "PREDICTOR=3", "ZLEVEL=1", "BIGTIFF=IF_SAFER", NULL};
    tiff->dataset = GDALCreate(GDALGetDriverByName("GTiff"), txf_path_temporary(path).text, grid->columns,
                               grid->rows, 1, GDT_Float32, (char **)options);
    if (tiff->dataset) {
        GDALSetGeoTransform(tiff->dataset, (double[]){grid->corner[0], grid->pixel[0], 0, grid->corner[1], 0,
                                                      grid->pixel[1]});
        if (system) GDALSetSpatialRef(tiff->dataset, system);
        GDALRasterBandH band = GDALGetRasterBand(tiff->dataset, 1);
        GDALSetRasterNoDataValue(band, NAN);
        GDALSetDescription(band, quantity);
        GDALSetRasterUnitType(band, unit);
    }
    if (system) OSRRelease(system);
    if (tiff->dataset) return tiff;
    cannot_write(tiff, error);
    txf_geotiff_close(tiff, error);
    return NULL;
}

bool txf_geotiff_write_row(txf_geotiff *tiff, int row, float *values, txf_error *error) {
    int columns = GDALGetRasterXSize(tiff->dataset);
    return GDALRasterIO(GDALGetRasterBand(tiff->dataset, 1), GF_Write, 0, row, columns, 1, values, columns, 1,
                        GDT_Float32, 0, 0) == CE_None ||
           cannot_write(tiff, error);
}

bool txf_geotiff_close(txf_geotiff *tiff, txf_error *error) {
    if (!tiff) return true;
    CPLErrorReset();
    if (tiff->dataset) GDALClose(tiff->dataset);
    CPLPopErrorHandler();
    if (CPLGetLastErrorType() >= CE_Failure) cannot_write(tiff, error);
    bool ok = txf_file_publish(tiff->path.text, error);
    free(tiff);
    return ok;
}
