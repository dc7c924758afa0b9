// Places on the Earth, and the files of a GIS. The files named *_gdal.c implement this, or without_gdal.c in
// a build that has none. Errors have no place in the case: the caller adds it.
//
// A coordinate system is text: a code such as "EPSG:32618", WKT or a PROJ string. Its east coordinate is
// first.
#pragma once

#include "core/solid/geometry.h"

extern const bool txf_has_gdal;

// The world's origin on WGS 84, in degrees. Around it, the world is an azimuthal equidistant projection:
// true metres, and y to true north.
typedef struct txf_origin {
    bool known;
    double lon, lat;
} txf_origin;

#define TXF_LON_LAT "EPSG:4326"

// ---- Projections

typedef struct txf_projection txf_projection;
typedef enum txf_way { TXF_INTO_WORLD, TXF_OUT_OF_WORLD } txf_way;

// Between a system and the world's metres; or longitude and latitude if `origin` is NULL.
txf_projection *txf_projection_create(const char *crs, const txf_origin *origin, txf_way way,
                                      txf_error *error);
void txf_projection_destroy(txf_projection *projection);

// Each point is `stride` doubles, of which the first two change.
bool txf_projection_apply(txf_projection *projection, double *points, size_t count, size_t stride,
                          txf_error *error);

// Takes points into the world. An origin that is not known becomes their middle.
bool txf_bring_into_world(const char *crs, txf_origin *origin, double *points, size_t count, size_t stride,
                          txf_error *error);

// ---- Reading. Call these through txf_offline.

typedef struct txf_gis_file {
    const char *path;
    const char *crs, *usual_crs; // in place of the file's own, and if it has none; either may be NULL
    double height_unit;          // metres in a bare number
    txf_origin *origin;          // if it is not known, it becomes the middle of the file
    txf_pool *pool;
    const char *found_crs; // a result: the one that was used. With none, its numbers are the world's metres.
} txf_gis_file;

#define TXF_LEVEL_HEIGHT "3 m"

enum { TXF_TALLEST_LIKELY = 640 }; // m. Two buildings on Earth are taller.

typedef struct txf_footprints {
    const char *layer, *where;          // or NULL
    const char *height, *levels, *base; // the fields; NULL for OpenStreetMap's, if the file has them
    double level_height;
    double default_height; // for a building without one; 0 leaves it out

    // Results:
    int buildings, without_height;
    int others;  // features that are not buildings
    int broken;  // buildings with no outline, or with their base above their top
    double area; // of the buildings, counting overlaps twice
} txf_footprints;

// Adds a prism for each polygon.
bool txf_footprints_read(txf_gis_file *file, txf_footprints *footprints, txf_geometry *geometry,
                         txf_error *error);

typedef enum txf_gis_kind { TXF_FOOTPRINTS, TXF_PLACED_RASTER, TXF_PLAIN_PICTURE } txf_gis_kind;

// What a file holds. For footprints it also guesses the layer, the fields and the unit of height.
bool txf_gis_examine(txf_gis_file *file, txf_gis_kind *kind, txf_footprints *footprints, txf_error *error);

// The first band. `pixel` is for a picture that has no place of its own, which is then centred on the origin;
// otherwise it is 0. Unless it is `smooth`, no heights are mixed when it is projected.
txf_raster *txf_raster_read(txf_gis_file *file, double pixel, bool smooth, txf_error *error);

// ---- Writing a GeoTIFF of floats, with NaN for no data

typedef struct txf_geotiff txf_geotiff;

// `grid` gives only the pixels' places, in `crs`, which may be NULL.
txf_geotiff *txf_geotiff_create(const char *path, const txf_raster *grid, const char *crs,
                                const char *quantity, const char *unit, txf_error *error);
bool txf_geotiff_write_row(txf_geotiff *tiff, int row, float *values, txf_error *error);

// It takes its name unless there has been an error. Accepts NULL.
bool txf_geotiff_close(txf_geotiff *tiff, txf_error *error);
