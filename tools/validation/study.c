#include "tools/validation/study.h"

#include <string.h>

#include "core/base/file.h"
#include "core/base/units.h"

const txf_node *txf_study_table(txf_study_run *exam, const char *name, const txf_column *columns) {
    const char *path = txf_pool_print(&exam->pool, exam->error, "%s", txf_path_join(exam->data, name).text);
    const txf_node *rows =
        exam->error->status ? NULL : txf_table_read(&exam->pool, path, columns, exam->error);
    return rows ? rows->first : NULL;
}

double txf_study_number(txf_study_run *exam, const txf_node *row, const char *key) {
    const txf_node *cell = txf_node_find(row, key);
    double value = NAN;
    txf_error cause = {0};
    if (cell && !txf_quantity_parse(cell->text, TXF_NUMBER, 1, &value, &cause))
        txf_node_fail(cell, exam->error, "%s", cause.message);
    return value;
}

void txf_study_add_station(txf_study_run *exam, txf_station station) {
    txf_station *stations =
        txf_pool_grow(&exam->pool, exam->stations, exam->station_count, sizeof station, exam->error);
    if (!stations) return;
    exam->stations = stations;
    stations[exam->station_count++] = station;
}

void txf_study_add_score(txf_study_run *exam, const char *name, double value, double least, double most) {
    exam->scores[exam->score_count++] = (txf_score){name, value, least, most};
}

void txf_study_add_match(txf_study_run *exam, const char *name, double value, double known, double share) {
    txf_study_add_score(exam, name, value, (1 - share) * known, (1 + share) * known);
}

void txf_pairs_add(txf_study_run *exam, txf_pairs *pairs, double place, double model, double known) {
    double **arrays[] = {&pairs->place, &pairs->model, &pairs->known}, values[] = {place, model, known};
    if (isnan(known) || exam->error->status) return;
    for (int i = 0; i < 3; i++) {
        double *grown = txf_pool_grow(&exam->pool, *arrays[i], pairs->count, sizeof *grown, exam->error);
        if (!grown) return;
        grown[pairs->count] = values[i];
        *arrays[i] = grown;
    }
    pairs->count++;
}

txf_chart *txf_study_add_chart(txf_study_run *exam, const char *title, const char *x_title,
                               const char *unit) {
    txf_chart *chart = &exam->figures[exam->figure_count++].chart;
    *chart = (txf_chart){.title = title, .x_title = x_title, .unit = unit};
    return chart;
}

void txf_chart_add_model(txf_chart *chart, const double *x, const double *y, int count) {
    chart->curves[chart->curve_count++] = (txf_curve){.name = "texelflow",
                                                      .colour = 1,
                                                      .marks = chart->square ? TXF_DOTS : TXF_LINE,
                                                      .count = count,
                                                      .x = x,
                                                      .y = y};
}

void txf_chart_add_known(txf_chart *chart, const char *source, const double *x, const double *y, int count) {
    txf_curve *curve = &chart->curves[chart->curve_count++];
    *curve = (txf_curve){.colour = 2, .marks = TXF_DOTS, .count = count, .x = x, .y = y};
    snprintf(curve->name, sizeof curve->name, "%s", source);
}

void txf_study_plot_along(txf_study_run *exam, const txf_pairs *pairs, const char *title, const char *x_title,
                          const char *unit, const char *source) {
    txf_chart *chart = txf_study_add_chart(exam, title, x_title, unit);
    txf_chart_add_model(chart, pairs->place, pairs->model, pairs->count);
    txf_chart_add_known(chart, source, pairs->place, pairs->known, pairs->count);
}

void txf_study_plot_against(txf_study_run *exam, const txf_pairs *pairs, const char *title, const char *unit,
                            bool logarithmic) {
    exam->figures[exam->figure_count].logarithmic = logarithmic;
    txf_chart *chart = txf_study_add_chart(exam, title, "Measured", unit);
    chart->square = true;
    txf_chart_add_model(chart, pairs->known, pairs->model, pairs->count);
}

void txf_study_note_cost(txf_study_run *exam, const txf_placement *placement, int64_t steps, double seconds) {
    const txf_subdomain *subdomain = &placement->subdomain;
    snprintf(exam->device, sizeof exam->device, "%s in %s on %s", placement->context->ranks[0].backend,
             txf_precision_names[subdomain->precision], placement->context->ranks[0].adapter.name);
    memcpy(exam->cells, subdomain->setup->cells, sizeof exam->cells);
    exam->steps = (double)steps;
    exam->seconds = seconds;
}
