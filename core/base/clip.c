#include "core/base/clip.h"

#include <string.h>

// Liang-Barsky clipping.
bool txf_clip_segment(const double from[3], const double to[3], const txf_bounds *bounds, double range[2]) {
    range[0] = 0;
    range[1] = 1;
    for (int axis = 0; axis < 3; axis++) {
        double delta = to[axis] - from[axis];
        double lo = bounds->lo[axis] - from[axis], hi = bounds->hi[axis] - from[axis];
        if (delta == 0 && (lo > 0 || hi < 0)) return false;
        if (delta == 0) continue;
        range[0] = fmax(range[0], (delta > 0 ? lo : hi) / delta);
        range[1] = fmin(range[1], (delta > 0 ? hi : lo) / delta);
    }
    return range[0] < range[1];
}

static double area_of(double (*p)[2], int count) {
    double sum = 0;
    for (int i = 2; i < count; i++)
        sum += (p[i - 1][0] - p[0][0]) * (p[i][1] - p[0][1]) - (p[i][0] - p[0][0]) * (p[i - 1][1] - p[0][1]);
    return 0.5 * fabs(sum); // the shoelace formula
}

// Sutherland-Hodgman clipping. Each side of the bounds adds at most one corner, except through rounding.
double txf_clip_area_fraction(double corners[4][2], const txf_bounds *bounds) {
    double polygon[64][2], kept[64][2];
    int count = 4;
    memcpy(polygon, corners, 4 * sizeof *polygon);
    for (int side = 0; side < 4; side++) {
        int axis = side / 2, n = 0;
        double limit = side % 2 ? bounds->hi[axis] : bounds->lo[axis], inward = side % 2 ? -1 : 1;
        for (int i = 0; i < count; i++) {
            const double *a = polygon[i], *b = polygon[(i + 1) % count];
            double depth_a = inward * (a[axis] - limit), depth_b = inward * (b[axis] - limit);
            if (depth_a >= 0) memcpy(kept[n++], a, sizeof *kept);
            if (depth_a * depth_b >= 0) continue;
            double t = depth_a / (depth_a - depth_b);
            memcpy(kept[n++], (double[]){a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])}, sizeof *kept);
        }
        memcpy(polygon, kept, (size_t)(count = n) * sizeof *kept);
    }
    return area_of(polygon, count) / area_of(corners, 4);
}
