#include "core/plot/probe_charts.h"

#include <stdlib.h>

#include "core/io/reading.h"
#include "core/plot/chart.h"
#include "core/plot/scale.h"

enum { GROUP = 4 };

typedef struct plotter {
    const txf_model *model;
    const txf_series *series;
    int count;      // of the moments that are shown
    double *values; // room for their times, and for each probe of a group
} plotter;

static size_t moment_of(const plotter *p, int i) {
    return (size_t)i * (p->series->count - 1) / (size_t)txf_max(p->count - 1, 1);
}

static void write_chart(FILE *file, const plotter *p, int first, int probes, txf_statistic statistic) {
    bool tracer = txf_statistics[statistic].of_tracer;
    txf_chart chart = {.title = tracer ? "Concentration" : "Wind speed",
                       .x_title = "Time, s",
                       .unit = "m/s",
                       .curve_count = probes};
    double *next = p->values + p->count, greatest = 0;
    for (int probe = 0; probe < probes; probe++) {
        txf_curve *curve = &chart.curves[probe];
        *curve = (txf_curve){.colour = probe,
                             .marks = p->count > 1 ? TXF_LINE : TXF_DOTS,
                             .count = p->count,
                             .x = p->values,
                             .y = next};
        snprintf(curve->name, sizeof curve->name, "%s", p->model->c->probes[first + probe].name);
        for (int i = 0; i < p->count; i++) {
            *next = txf_reading_in_series(p->model, p->series, moment_of(p, i), first + probe)
                        .statistics[statistic];
            greatest = fmax(greatest, *next++);
        }
    }
    txf_scale scale = txf_scale_for_concentration(greatest);
    if (tracer) chart.unit = scale.unit;
    for (double *value = p->values + p->count; tracer && value < next; value++) *value /= scale.per_unit;
    txf_charts_write(file, &chart, 1, false);
}

bool txf_plots_write(FILE *file, const txf_model *model, const txf_solver *solver, int most_probes,
                     int most_moments, txf_error *error) {
    plotter p = {.model = model, .series = txf_solver_series(solver, TXF_PROBE_SERIES)};
    if (!p.series || !p.series->count) return true;
    p.count = (int)fmin((double)p.series->count, most_moments);
    p.values = txf_allocate((size_t)p.count, (1 + GROUP) * sizeof *p.values, error);
    if (!p.values) return false;
    for (int i = 0; i < p.count; i++)
        p.values[i] = txf_model_time_at(model, p.series->steps[moment_of(&p, i)]);
    int probes = txf_min(model->c->probe_count, most_probes);
    fputs("<div class=\"figures\">\n", file);
    for (int first = 0; first < probes; first += GROUP) {
        write_chart(file, &p, first, txf_min(probes - first, GROUP), TXF_MEAN_SPEED);
        if (model->source_count)
            write_chart(file, &p, first, txf_min(probes - first, GROUP), TXF_MEAN_CONCENTRATION);
    }
    fputs("</div>\n", file);
    if (probes < model->c->probe_count)
        fprintf(file, "<p>These are the first %d of %d probes. probe_series.csv has all.</p>\n", probes,
                model->c->probe_count);
    free(p.values);
    return true;
}
