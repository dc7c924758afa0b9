#include "core/plot/chart.h"

#include <math.h>
#include <string.h>

#include "core/base/escape.h"
#include "core/plot/scale.h"

enum { WIDTH = 480, HEIGHT = 320, LEFT = 64, RIGHT = WIDTH - 20, TOP = 34, BOTTOM = HEIGHT - 46 };

// Its ticks are lo, lo + step, and so on to hi; of the logarithm, if it is logarithmic.
typedef struct axis {
    bool logarithmic;
    double lo, hi, step;
} axis;

static double transformed(bool logarithmic, double value) { return logarithmic ? log10(value) : value; }

static void extend(axis *a, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        double t = transformed(a->logarithmic, values[i]);
        if (!isfinite(t)) continue;
        a->lo = fmin(a->lo, t);
        a->hi = fmax(a->hi, t);
    }
}

static axis rounded_out(axis a) {
    if (a.lo > a.hi) return (axis){a.logarithmic, 0, 1, 1};
    if (a.logarithmic) return (axis){true, floor(a.lo), floor(a.hi) + 1, 1};
    double step = a.hi > a.lo ? txf_round_number((a.hi - a.lo) / 3.5) : 1, lo = floor(a.lo / step + 1e-6);
    return (axis){false, step * lo, step * fmax(ceil(a.hi / step - 1e-6), lo + 1), step};
}

static axis y_axis_for(const txf_chart *charts, int count, bool logarithmic) {
    axis a = {logarithmic, INFINITY, -INFINITY, 0};
    extend(&a, (double[]){0}, 1);
    for (const txf_chart *chart = charts; chart < charts + count; chart++)
        for (const txf_curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
            extend(&a, curve->y, curve->count);
            if (chart->square) extend(&a, curve->x, curve->count);
        }
    return rounded_out(a);
}

static axis x_axis_for(const txf_chart *chart, axis y) {
    if (chart->label_count) return (axis){false, -0.5, chart->label_count - 0.5, 1};
    axis a = {false, INFINITY, -INFINITY, 0};
    for (int i = 0; i < chart->curve_count; i++) extend(&a, chart->curves[i].x, chart->curves[i].count);
    return chart->square ? y : rounded_out(a);
}

static double x_of(axis a, double t) { return LEFT + (RIGHT - LEFT) * (t - a.lo) / (a.hi - a.lo); }

static double y_of(axis a, double t) { return BOTTOM + (TOP - BOTTOM) * (t - a.lo) / (a.hi - a.lo); }

static void write_label(FILE *file, const char *style, double x, double y, const char *text) {
    fprintf(file, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, y);
    txf_text_to_html(file, text);
    fputs("</text>\n", file);
}

static void write_ticks(FILE *file, axis a, bool vertical) {
    for (int i = 0; i <= lround((a.hi - a.lo) / a.step); i++) {
        double tick = a.step * round(a.lo / a.step + i) + 0.0;
        char text[32];
        snprintf(text, sizeof text, "%g", a.logarithmic ? pow(10, tick) : tick);
        if (vertical) {
            write_label(file, "y", LEFT - 8, y_of(a, tick) + 4, text);
            fprintf(file, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>\n", LEFT, y_of(a, tick), RIGHT);
        } else {
            write_label(file, "x", x_of(a, tick), BOTTOM + 18, text);
            fprintf(file, "<path class=\"grid\" d=\"M%.1f %dV%d\"/>\n", x_of(a, tick), TOP, BOTTOM);
        }
    }
}

static void write_frame(FILE *file, const txf_chart *chart, axis x, axis y) {
    write_label(file, "title", 0.5 * (LEFT + RIGHT), 18, chart->title);
    write_label(file, "unit", 4, 18, chart->unit);
    write_label(file, "x", 0.5 * (LEFT + RIGHT), HEIGHT - 6, chart->x_title);
    for (int i = 0; i < chart->label_count; i++)
        write_label(file, "x", x_of(x, i), BOTTOM + 18, chart->labels[i]);
    if (!chart->label_count) write_ticks(file, x, false);
    write_ticks(file, y, true);
    if (chart->square)
        fprintf(file, "<path class=\"equal\" d=\"M%d %dL%d %d\"/>\n", LEFT, BOTTOM, RIGHT, TOP);
}

static void begin_curve(FILE *file, const txf_curve *curve) {
    fprintf(file, "<g class=\"curve colour%d%s\"><path d=\"", curve->colour, curve->dashed ? " dashed" : "");
}

static bool find_point(const txf_curve *curve, int i, axis x, axis y, double at[2]) {
    at[0] = x_of(x, curve->x ? transformed(x.logarithmic, curve->x[i]) : i);
    at[1] = y_of(y, transformed(y.logarithmic, curve->y[i]));
    return isfinite(at[0]) && isfinite(at[1]);
}

static void write_curve(FILE *file, const txf_curve *curve, axis x, axis y) {
    double at[2];
    bool joined = false;
    begin_curve(file, curve);
    for (int i = 0; curve->marks != TXF_DOTS && i < curve->count; i++) {
        bool shown = find_point(curve, i, x, y, at);
        if (shown) fprintf(file, "%c%.1f %.1f", joined ? 'L' : 'M', at[0], at[1]);
        joined = shown;
    }
    fputs("\"/>\n", file);
    for (int i = 0; curve->marks != TXF_LINE && i < curve->count; i++) {
        if (!find_point(curve, i, x, y, at)) continue;
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\"><title>", at[0], at[1],
                curve->count > 50 ? 1.5 : 3.5);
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
            fprintf(file, "%s\"/>%s</g></svg>", curve->marks == TXF_DOTS ? "" : "M0 6H36",
                    curve->marks == TXF_LINE ? "" : "<circle cx=\"18\" cy=\"6\" r=\"3.5\"/>");
            txf_text_to_html(file, curve->name);
            fputs("</span>\n", file);
        }
    fputs("</figcaption>\n", file);
}

void txf_charts_write(FILE *file, const txf_chart *charts, int count, bool logarithmic) {
    axis y = y_axis_for(charts, count, logarithmic);
    fputs("<figure>\n", file);
    for (const txf_chart *chart = charts; chart < charts + count; chart++) {
        fprintf(file, "<svg class=\"chart\" viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
        axis x = x_axis_for(chart, y);
        write_frame(file, chart, x, y);
        for (int i = 0; i < chart->curve_count; i++) write_curve(file, &chart->curves[i], x, y);
        fputs("</svg>\n", file);
    }
    write_legend(file, charts, count);
    fputs("</figure>\n", file);
}
