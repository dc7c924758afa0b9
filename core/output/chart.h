// Line charts as SVG inside a page, which core/output/page.h begins. Its style sheet gives them their looks.
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { TXF_CHART_POINTS = 8, TXF_CHART_CURVES = 16 };

typedef struct txf_curve {
    char name[64];
    int colour; // from 0 to 3
    bool dashed;
    double y[TXF_CHART_POINTS]; // one that the axis cannot show, such as NaN, is left out
} txf_curve;

// The points lie evenly along x, each over its label.
typedef struct txf_chart {
    const char *title, *x_title, *unit;
    int point_count, curve_count;
    char labels[TXF_CHART_POINTS][32];
    txf_curve curves[TXF_CHART_CURVES];
} txf_chart;

// Side by side, on one scale, with one legend. A scale that is not logarithmic starts at zero.
void txf_charts_write(FILE *file, const txf_chart *charts, int count, bool logarithmic);
