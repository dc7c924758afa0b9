// A cut as north-up GeoTIFFs, on a grid that does not depend on the wind.
#pragma once

#include "core/output/cut.h"

// Writes FOLDER/STATISTIC_HEIGHTm.tif for each statistic that is `wanted`.
bool txf_geotiffs_write(const txf_case *c, const txf_cut *cut, const bool wanted[TXF_STATISTICS],
                        double height, const char *folder, txf_error *error);
