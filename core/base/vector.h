// Vectors and bounds in doubles, for the host.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static inline double txf_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
static inline double txf_norm(const double v[3]) { return sqrt(txf_dot(v, v)); }

static inline void txf_subtract(const double a[3], const double b[3], double difference[3]) {
    for (int i = 0; i < 3; i++) difference[i] = a[i] - b[i];
}

static inline void txf_cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++) out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

// A triangle's normal, whose length is twice its area.
static inline void txf_normal(const double a[3], const double b[3], const double c[3], double normal[3]) {
    double ab[3], ac[3];
    txf_subtract(b, a, ab);
    txf_subtract(c, a, ac);
    txf_cross(ab, ac, normal);
}

// A polygon's normal by Newell's method, whose length is twice its area. Each point is three doubles.
static inline void txf_polygon_normal(const double *points, int count, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (const double *p = points + 3; p < points + 3 * (size_t)(count - 1); p += 3) {
        double part[3];
        txf_normal(points, p, p + 3, part);
        for (int i = 0; i < 3; i++) normal[i] += part[i];
    }
}

// Whether an edge crosses the scan line at y, and at which x. Of two edges that meet on the line, exactly one
// counts unless they turn back there.
static inline bool txf_crosses(const double a[2], const double b[2], double y, double *x) {
    if ((a[1] > y) == (b[1] > y)) return false;
    *x = a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]);
    return true;
}

typedef struct txf_bounds {
    double lo[3], hi[3];
} txf_bounds;

#define TXF_NO_BOUNDS ((txf_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void txf_bounds_add(txf_bounds *bounds, const double point[3]) {
    for (int i = 0; i < 3; i++) {
        if (point[i] < bounds->lo[i]) bounds->lo[i] = point[i];
        if (point[i] > bounds->hi[i]) bounds->hi[i] = point[i];
    }
}

static inline bool txf_bounds_are_empty(const txf_bounds *bounds) {
    return !(bounds->lo[0] <= bounds->hi[0]);
}

static inline void txf_bounds_join(txf_bounds *bounds, const txf_bounds *others) {
    for (int i = 0; i < 3; i++) {
        if (others->lo[i] < bounds->lo[i]) bounds->lo[i] = others->lo[i];
        if (others->hi[i] > bounds->hi[i]) bounds->hi[i] = others->hi[i];
    }
}

// Whether they overlap or touch.
static inline bool txf_bounds_meet(const txf_bounds *a, const txf_bounds *b) {
    for (int i = 0; i < 3; i++)
        if (a->lo[i] > b->hi[i] || b->lo[i] > a->hi[i]) return false;
    return true;
}

static inline double txf_bounds_side(const txf_bounds *bounds, int axis) {
    return bounds->hi[axis] - bounds->lo[axis];
}
static inline double txf_bounds_middle(const txf_bounds *bounds, int axis) {
    return 0.5 * (bounds->lo[axis] + bounds->hi[axis]);
}

static inline double txf_bounds_diagonal(const txf_bounds *bounds) {
    return hypot(hypot(txf_bounds_side(bounds, 0), txf_bounds_side(bounds, 1)), txf_bounds_side(bounds, 2));
}

// For qsort.
static inline int txf_by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

// Sorts the values in place. `count` must not be 0.
static inline double txf_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, txf_by_value);
    return 0.5 * (values[(count - 1) / 2] + values[count / 2]);
}
