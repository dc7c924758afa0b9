// What the files that call GDAL share.
#pragma once

#include <gdal.h>
#include <ogr_srs_api.h>

#include "core/scene/gis.h"

// The world's system, or longitude and latitude if `origin` is NULL. The caller releases it.
OGRSpatialReferenceH txf_gdal_world(const txf_origin *origin);

// Makes a point of another system the origin.
bool txf_gdal_set_origin(txf_origin *origin, OGRSpatialReferenceH system, double x, double y,
                         txf_error *error);
