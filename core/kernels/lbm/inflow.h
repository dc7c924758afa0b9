// The wind and its gusts on the inflow plane. Define WIND as the input that holds the inflow field.
#pragma once

#include "core/kernels/lbm/state.h"

// The inflow velocity at a ghost cell, and the change in its gusts since the last step.
STRUCT(Wind) { Vector velocity, change; };

FN float wind_at(Cell cell, Boundaries bc, int channel, int plane) {
    return load(cell, WIND, channel, (bc.along_x > 0.0f ? cell.y : cell.x) - cell.x, plane - cell.y, 0);
}

FN Vector gust_at(Cell cell, Boundaries bc, int plane) {
    float along = wind_at(cell, bc, WIND_GUST, plane), left = wind_at(cell, bc, WIND_GUST + 1, plane);
    float size = sqrt(bc.wind_x * bc.wind_x + bc.wind_y * bc.wind_y);
    return vector(along * bc.wind_x - left * bc.wind_y, along * bc.wind_y + left * bc.wind_x,
                  wind_at(cell, bc, WIND_GUST + 2, plane) * size);
}

// Gusts enter only through the boundary that faces the initial wind direction, before any steering.
FN Wind inflow_wind(Cell cell, Boundaries bc, Vector normal) {
    Vector heading = vector(bc.wind_x, bc.wind_y, 0.0f), earlier = gust_at(cell, bc, INT(bc.earlier));
    Vector delta = plus(gust_at(cell, bc, 1 - INT(bc.earlier)), -1.0f, earlier);
    float gusty = FLOAT((bc.along_x > 0.0f ? heading.x * normal.x : heading.y * normal.y) < 0.0f);
    Wind wind;
    wind.velocity =
        plus(scaled(heading, wind_at(cell, bc, WIND_MEAN, 0)), gusty, plus(earlier, bc.blend, delta));
    wind.change = scaled(delta, gusty / FLOAT(GUST_STEPS));
    return wind;
}
