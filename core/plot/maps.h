// The maps of a run: pictures to look at, and GeoTIFFs to work with. Every rank makes these calls.
#pragma once

#include "core/io/reading.h"

// Pictures and GeoTIFFs for each height of the case's maps. Without means, the last instant gets pictures of
// its own. On rank 0, `errors` gets the typical standard errors of the first height, as shares of the mean
// speed and concentration, or NaN.
bool txf_output_maps(const txf_model *model, const txf_solver *solver, const char *folder, double errors[2],
                     txf_error *error);
txf_path txf_map_picture_name(txf_statistic statistic, double height, bool instant);

// Appends the names of all the maps that a run of the case may write.
void txf_output_name_maps(const txf_case *c, json_t *names);
