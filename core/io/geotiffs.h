// A map slice as north-up GeoTIFFs, on a grid that does not depend on the wind direction.
#pragma once

#include "core/io/map_slice.h"

// Its path from the run's folder.
txf_path txf_geotiff_name(txf_statistic statistic, double height);

// Writes one for each statistic that is `wanted`.
bool txf_geotiffs_write(const txf_case *c, const txf_map_slice *slice, const bool wanted[TXF_STATISTICS],
                        const char *folder, txf_error *error);
