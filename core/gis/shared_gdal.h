// What the files that call GDAL share.
#pragma once

#include <cpl_error.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "core/gis/gis.h"

// The caller releases these. Without an origin, the world is longitude and latitude.
OGRSpatialReferenceH txf_gdal_system(const char *crs, txf_error *error);
OGRSpatialReferenceH txf_gdal_world(const txf_origin *origin);

// Sets file->found_crs, given the file's own system or NULL.
void txf_gdal_choose_crs(txf_gis_file *file, OGRSpatialReferenceH own, txf_error *error);

// `kinds` are GDAL_OF_ flags. GDAL keeps its messages to itself from then until txf_gdal_close, which is
// called even if this fails.
GDALDatasetH txf_gdal_open(const char *path, unsigned kinds, txf_error *error);
void txf_gdal_close(GDALDatasetH dataset);

// Fails with GDAL's last message.
bool txf_gdal_unreadable(txf_error *error);

// The named one, or else the only one that can hold the buildings.
OGRLayerH txf_gdal_layer(GDALDatasetH dataset, const char *name, txf_error *error);

// A positive length or count in a field, or 0. The field may be -1.
double txf_gdal_height(OGRFeatureH feature, int field, double unit);
