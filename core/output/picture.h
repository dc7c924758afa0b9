// A map as a picture: north up, with the buildings and sources, a colour bar, a scale, and arrows for north
// and the wind.
#pragma once

#include "core/output/scale.h"
#include "core/scene/case.h"

typedef struct txf_map {
    const txf_case *c;
    const char *title, *subtitle;
    const double *values, *solid; // for each column of cells, in array order
    txf_scale scale;
    uint32_t building; // a colour that the scale does not have
} txf_map;

bool txf_picture_write(const txf_map *map, const char *path, txf_error *error);
