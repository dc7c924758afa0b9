#include "core/output/chart.h"

#include <math.h>
#include <string.h>

#include "core/output/scale.h"
#include "core/output/text.h"

enum { WIDTH = 480, HEIGHT = 320, LEFT = 64, RIGHT = WIDTH - 12, TOP = 34, BOTTOM = HEIGHT - 46 };

// Its ticks are lo, lo + step, and so on to hi; of the logarithm, if it is logarithmic.
typedef struct axis {
    bool logarithmic;
    double lo, hi, step;
} axis;

static double measure_of(bool logarithmic, double value) { return logarithmic ? log10(value) : value; }

static axis axis_for(const txf_chart *charts, int count, bool logarithmic) {
    double lo = INFINITY, hi = -INFINITY;
    for (const txf_chart *chart = charts; chart < charts + count; chart++)
        for (int i = 0; i < chart->curve_count * chart->point_count; i++) {
            double y =
                measure_of(logarithmic, chart->curves[i / chart->point_count].y[i % chart->point_count]);
            if (!isfinite(y)) continue;
            lo = fmin(lo, y);
            hi = fmax(hi, y);
        }
    if (logarithmic && lo <= hi) return (axis){true, floor(lo), floor(hi) + 1, 1};
    double step = hi > 0 ? txf_round_number(hi / 4) : 1;
    return (axis){logarithmic, 0, step * fmax(ceil(hi / step), 1), step};
}

static double x_of(const txf_chart *chart, int point) {
    return LEFT + (RIGHT - LEFT) * (point + 0.5) / chart->point_count;
}

static double y_of(axis a, double measure) {
    return BOTTOM + (TOP - BOTTOM) * (measure - a.lo) / (a.hi - a.lo);
}

static void write_label(FILE *file, const char *style, double x, double y, const char *text) {
    fprintf(file, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, y);
    txf_text_to_html(file, text);
    fputs("</text>\n", file);
}

static void write_frame(FILE *file, const txf_chart *chart, axis a) {
    write_label(file, "title", 0.5 * (LEFT + RIGHT), 18, chart->title);
    write_label(file, "unit", 4, 18, chart->unit);
    write_label(file, "x", 0.5 * (LEFT + RIGHT), HEIGHT - 6, chart->x_title);
    for (int i = 0; i < chart->point_count; i++)
        write_label(file, "x", x_of(chart, i), BOTTOM + 18, chart->labels[i]);
    for (int i = 0; i <= lround((a.hi - a.lo) / a.step); i++) {
        double tick = a.lo + i * a.step;
        char text[32];
        snprintf(text, sizeof text, "%g", a.logarithmic ? pow(10, tick) : tick);
        write_label(file, "y", LEFT - 8, y_of(a, tick) + 4, text);
        fprintf(file, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>\n", LEFT, y_of(a, tick), RIGHT);
    }
}

static void begin_curve(FILE *file, const txf_curve *curve) {
    fprintf(file, "<g class=\"curve colour%d%s\"><path d=\"", curve->colour, curve->dashed ? " dashed" : "");
}

static void write_curve(FILE *file, const txf_chart *chart, const txf_curve *curve, axis a) {
    double y[TXF_CHART_POINTS];
    begin_curve(file, curve);
    for (int i = 0; i < chart->point_count; i++) {
        y[i] = y_of(a, measure_of(a.logarithmic, curve->y[i]));
        if (isfinite(y[i]))
            fprintf(file, "%c%.1f %.1f", i && isfinite(y[i - 1]) ? 'L' : 'M', x_of(chart, i), y[i]);
    }
    fputs("\"/>\n", file);
    for (int i = 0; i < chart->point_count; i++) {
        if (!isfinite(y[i])) continue;
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>", x_of(chart, i), y[i]);
        txf_text_to_html(file, curve->name);
        fprintf(file, ": %.5g</title></circle>\n", curve->y[i]);
    }
    fputs("</g>\n", file);
}

static bool is_first_of_its_name(const txf_chart *charts, const txf_curve *curve) {
    for (const txf_chart *chart = charts;; chart++)
        for (const txf_curve *other = chart->curves; other < chart->curves + chart->curve_count; other++)
            if (strcmp(other->name, curve->name) == 0) return other == curve;
}

static void write_legend(FILE *file, const txf_chart *charts, int count) {
    fputs("<figcaption>\n", file);
    for (const txf_chart *chart = charts; chart < charts + count; chart++)
        for (const txf_curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
            if (!is_first_of_its_name(charts, curve)) continue;
            fputs("<span><svg viewBox=\"0 0 36 12\">", file);
            begin_curve(file, curve);
            fputs("M0 6H36\"/><circle cx=\"18\" cy=\"6\" r=\"3.5\"/></g></svg>", file);
            txf_text_to_html(file, curve->name);
            fputs("</span>\n", file);
        }
    fputs("</figcaption>\n", file);
}

void txf_charts_write(FILE *file, const txf_chart *charts, int count, bool logarithmic) {
    axis a = axis_for(charts, count, logarithmic);
    fputs("<figure>\n", file);
    for (const txf_chart *chart = charts; chart < charts + count; chart++) {
        fprintf(file, "<svg class=\"chart\" viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
        write_frame(file, chart, a);
        for (int i = 0; i < chart->curve_count; i++) write_curve(file, chart, &chart->curves[i], a);
        fputs("</svg>\n", file);
    }
    write_legend(file, charts, count);
    fputs("</figure>\n", file);
}
