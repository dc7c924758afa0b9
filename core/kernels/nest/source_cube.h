// The cube of eight cells of another level that lie around a cell's centre.
#pragma once

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"

STRUCT(Cube) {
    int dx, dy, dz; // from the cell to the cube's lowest corner, as a load takes them
    Vector at; // the cell's centre, from the cube's: 0 on the way to the coarser level, and else 1/4 or -1/4
};

FN Cube source_cube(Cell cell, LevelTransfer t) {
    Vector p = plus(vector(t.x, t.y, t.z), t.scale, vector(FLOAT(cell.x), FLOAT(cell.y), FLOAT(cell.z)));
    Vector corner = vector(floor(p.x), floor(p.y), floor(p.z));
    Cube cube;
    cube.dx = INT(corner.x) - cell.x;
    cube.dy = INT(corner.y) - cell.y;
    cube.dz = INT(corner.z) - cell.z;
    cube.at = vector(p.x - corner.x - 0.5f, p.y - corner.y - 0.5f, p.z - corner.z - 0.5f);
    return cube;
}
