#include "core/geometry/raster.h"

#include <stdlib.h>

#include "core/base/box.h"

static float *pixel_at(const txf_raster *raster, int column, int row) {
    return raster->heights + (size_t)row * (size_t)raster->columns + (size_t)column;
}

double txf_raster_at(const txf_raster *raster, const double point[2]) {
    double column = (point[0] - raster->corner[0]) / raster->pixel[0],
           row = (point[1] - raster->corner[1]) / raster->pixel[1];
    bool inside = column >= 0 && column < raster->columns && row >= 0 && row < raster->rows;
    return inside ? (double)*pixel_at(raster, (int)column, (int)row) : (double)NAN;
}

double txf_raster_smoothly_at(const txf_raster *raster, const double point[2]) {
    const int last[] = {raster->columns - 1, raster->rows - 1};
    double at[2], height = 0;
    for (int i = 0; i < 2; i++)
        at[i] = fmin(fmax((point[i] - raster->corner[i]) / raster->pixel[i] - 0.5, 0), last[i]);
    for (int row = (int)at[1]; row <= txf_min((int)at[1] + 1, last[1]); row++)
        for (int column = (int)at[0]; column <= txf_min((int)at[0] + 1, last[0]); column++)
            height +=
                (1 - fabs(column - at[0])) * (1 - fabs(row - at[1])) * (double)*pixel_at(raster, column, row);
    return height;
}

txf_bounds txf_raster_bounds(const txf_raster *raster, double least) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    txf_box pixels = txf_box_of_size(raster->columns, raster->rows, 1);
    TXF_EACH_CELL(p, pixels) {
        double height = (double)*pixel_at(raster, p[0], p[1]);
        for (int far = 0; far < 2 && height > least; far++)
            txf_bounds_add(&bounds, (double[]){raster->corner[0] + (p[0] + far) * raster->pixel[0],
                                               raster->corner[1] + (p[1] + far) * raster->pixel[1], height});
    }
    return bounds;
}

size_t txf_raster_count(const txf_raster *raster, double least) {
    size_t count = 0;
    for (const float *h = raster->heights; h < pixel_at(raster, 0, raster->rows); h++)
        count += (double)*h > least;
    return count;
}

static float mean_of(const txf_raster *raster, txf_box pixels) {
    float sum = 0, count = 0;
    pixels = txf_box_intersect(pixels, txf_box_of_size(raster->columns, raster->rows, 1));
    TXF_EACH_CELL(p, pixels) {
        if (isnan(*pixel_at(raster, p[0], p[1]))) continue;
        sum += *pixel_at(raster, p[0], p[1]);
        count++;
    }
    return count > 0 ? sum / count : NAN;
}

// A hole takes its heights from a raster of half the detail, whose own holes are filled in the same way.
bool txf_raster_fill_holes(txf_raster *raster, txf_error *error) {
    txf_box fine = txf_box_of_size(raster->columns, raster->rows, 1);
    if (txf_raster_count(raster, -INFINITY) == txf_box_cells(fine) || txf_box_cells(fine) == 1) return true;
    txf_raster half = {.pixel = {2, 2},
                       .columns = txf_divide_up(raster->columns, 2),
                       .rows = txf_divide_up(raster->rows, 2)};
    txf_box coarse = txf_box_of_size(half.columns, half.rows, 1);
    half.heights = txf_allocate(txf_box_cells(coarse), sizeof *half.heights, error);
    if (!half.heights) return false;
    TXF_EACH_CELL(p, coarse) {
        *pixel_at(&half, p[0], p[1]) =
            mean_of(raster, (txf_box){{2 * p[0], 2 * p[1], 0}, {2 * p[0] + 2, 2 * p[1] + 2, 1}});
    }
    bool ok = txf_raster_fill_holes(&half, error);
    TXF_EACH_CELL(p, fine) {
        float *height = pixel_at(raster, p[0], p[1]);
        if (isnan(*height))
            *height = (float)txf_raster_smoothly_at(&half, (double[]){p[0] + 0.5, p[1] + 0.5});
    }
    free(half.heights);
    return ok;
}

// Buildings rise in a step from open ground, which is 0 or has no data. Land rises gently from the sea.
// Terrain that is cut out along a border does end in a step, but it is in one piece and seldom level.
bool txf_raster_shows_roofs(const txf_raster *raster, double tallest_likely) {
    txf_bounds bounds = txf_raster_bounds(raster, -INFINITY);
    double low = fmin(1, 0.05 * bounds.hi[2]), step = 2 * low + fmax(fabs(raster->pixel[0]) - 5, 0) / 2;
    double open = 0, holes = 0, edges = 0, steps = 0, level = 0, rows = 0;
    for (int row = 0; row < raster->rows; row++) {
        double before = 0, edges_before = edges;
        for (int column = 0; column < raster->columns; column++) {
            double height = (double)*pixel_at(raster, column, row);
            holes += isnan(height);
            open += !(height >= low);
            edges += height >= low && !(before >= low) && column > 0;
            steps += height >= step && !(before >= low) && column > 0;
            level += height >= low && height == before;
            before = height;
        }
        rows += edges > edges_before;
    }
    double pixels = (double)raster->columns * raster->rows;
    if (open < 0.2 * pixels || bounds.lo[2] < -5 * low || steps < 0.5 * edges) return false;
    bool has_ground = open - holes > 0.05 * pixels;
    return has_ground ||
           (bounds.hi[2] < tallest_likely && (level > 0.6 * (pixels - open) || edges > 2 * rows));
}
