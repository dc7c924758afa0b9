// Places on the Earth, and building footprints. gis_gdal.c implements this, or gis_none.c in a build without
// GDAL. Errors have no place in the case: the caller adds it.
#pragma once

#include "core/scene/geometry.h"

// The world's origin on WGS 84, in degrees. Around it, the world is an azimuthal equidistant projection:
// true metres, and y to true north.
typedef struct txf_origin {
    bool known;
    double lon, lat;
} txf_origin;

// Converts many points between the same two systems.
typedef struct txf_projection txf_projection;

// From a system such as "EPSG:32618", with its east coordinate first, to the world's metres; or to longitude
// and latitude if `origin` is NULL.
txf_projection *txf_projection_create(const char *crs, const txf_origin *origin, txf_error *error);
void txf_projection_destroy(txf_projection *projection);
bool txf_projection_apply(txf_projection *projection, double point[2], txf_error *error);

#define TXF_LON_LAT "EPSG:4326"

typedef struct txf_footprints {
    const char *path;
    const char *height_field;
    double height_unit;    // metres in a bare number
    double default_height; // for a building without one; 0 leaves it out
    int without_height;    // a result: how many there were
} txf_footprints;

// Adds a prism for each polygon. An origin that is not known becomes the middle of the file.
bool txf_footprints_read(txf_footprints *footprints, txf_origin *origin, txf_geometry *geometry,
                         txf_pool *pool, txf_error *error);

typedef struct txf_raster_file {
    const char *path;
    double height_unit; // metres in a value
    double pixel; // for a picture that has no place of its own, which is then centred on the origin; or 0
} txf_raster_file;

// The first band, projected into the world if it has a coordinate system, and else taken to be in its metres.
// An origin that is not known becomes the middle of the file.
txf_raster *txf_raster_read(const txf_raster_file *file, txf_origin *origin, txf_pool *pool,
                            txf_error *error);
