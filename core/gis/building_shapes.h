// The shapes of buildings: a prism for each polygon of a footprint, and one mesh for a building's faces.
#pragma once

#include "core/gis/features.h"

// `parents` holds the features of each building, as disjoint sets.
bool txf_add_building_shapes(const txf_features *features, uint32_t *parents, txf_geometry *geometry,
                             txf_pool *pool, txf_error *error);
