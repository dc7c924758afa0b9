// Charts as SVG inside a page, which core/plot/page.h begins. Its style sheet gives them their looks.
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { TXF_CHART_LABELS = 8, TXF_CHART_CURVES = 16 };

typedef enum txf_marks { TXF_LINE_AND_DOTS, TXF_LINE, TXF_DOTS } txf_marks;

// A point that the axes cannot show, such as NaN, is left out.
typedef struct txf_curve {
    char name[64];
    int colour; // from 0 to 3
    bool dashed;
    txf_marks marks;
    int count;
    const double *x, *y; // no x where the chart has labels
} txf_curve;

typedef struct txf_chart {
    const char *title, *x_title, *unit;
    int label_count; // if it has any, the points lie evenly along x, each over its label
    char labels[TXF_CHART_LABELS][32];
    bool square; // x has the scale of y, and the line where they are equal is drawn
    int curve_count;
    txf_curve curves[TXF_CHART_CURVES];
} txf_chart;

// Side by side, on one scale, with one legend. A linear y axis includes zero.
void txf_charts_write(FILE *file, const txf_chart *charts, int count, bool logarithmic);
