#include "core/output/reading.h"

#include <stdlib.h>

// Of a variance that rounding may have taken under zero. NaN stays.
static double root_of(double variance) { return variance < 0 ? 0 : sqrt(variance); }

txf_reading txf_reading_of(const txf_scene *scene, const double *seen, int channels) {
    const txf_wind *wind = &scene->c->wind;
    double unit = scene->speed_unit, all[SEEN_CHANNELS] = {0};
    for (int i = 0; i < channels; i++) all[i] = seen[i];
    const double *u = all + SEEN_VELOCITY, squared = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
    double speed = channels > SEEN_SPEED ? all[SEEN_SPEED] : sqrt(squared);
    txf_reading reading = {
        .velocity = {unit * u[0], unit * u[1], unit * u[2]},
        .pressure = scene->pressure_unit * all[SEEN_DENSITY],
        .statistics = {
            [TXF_MEAN_SPEED] = unit * speed,
            [TXF_ENERGY] = unit * unit * all[SEEN_ENERGY],
            [TXF_MEAN_CONCENTRATION] = all[SEEN_CONCENTRATION],
            // The mean square of the speed is that of the mean velocity and twice the energy.
            [TXF_SPEED_RMS] = unit * root_of(squared + 2 * all[SEEN_ENERGY] - speed * speed),
            [TXF_SPEED_RATIO] = wind->blows ? unit * speed / scene->reference_speed : 0,
            [TXF_CONCENTRATION_RMS] = root_of(all[SEEN_VARIANCE]),
            [TXF_SPEED_ERROR] = unit * all[SEEN_SPEED_ERROR],
            [TXF_CONCENTRATION_ERROR] = all[SEEN_CONCENTRATION_ERROR],
            [TXF_CONCENTRATION_PEAK] = all[SEEN_PEAK],
            [TXF_TOTAL_DOSAGE] = scene->dt * all[SEEN_DOSAGE],
            [TXF_ARRIVAL_TIME] = all[SEEN_ARRIVAL] > 0 ? scene->dt * all[SEEN_ARRIVAL] : (double)NAN,
        }};
    txf_frame_turn_to_world(&scene->c->frame, reading.velocity, reading.velocity);
    return reading;
}

txf_reading txf_reading_of_cell(const txf_scene *scene, const float *seen, int channels) {
    double wide[SEEN_CHANNELS];
    for (int i = 0; i < channels; i++) wide[i] = (double)seen[i];
    return txf_reading_of(scene, wide, channels);
}

// The fluctuations stay as they are: in a layer of constant stress they do not depend on the height.
void txf_reading_lower(txf_reading *reading, const txf_scene *scene, double height) {
    double factor = txf_scene_wall_factor(scene, height);
    for (int axis = 0; axis < 3; axis++) reading->velocity[axis] *= factor;
    reading->statistics[TXF_MEAN_SPEED] *= factor;
    reading->statistics[TXF_SPEED_RATIO] *= factor;
    reading->statistics[TXF_SPEED_ERROR] *= factor;
}

txf_reading txf_reading_in_series(const txf_scene *scene, const txf_series *series, size_t moment,
                                  int probe) {
    txf_reading reading = txf_reading_of(
        scene, series->values + moment * series->width + (size_t)probe * SAMPLE_CHANNELS, SAMPLE_CHANNELS);
    txf_reading_lower(&reading, scene, scene->c->probes[probe].position[2]);
    return reading;
}

// ---- Between cells

void txf_blend_add(txf_blend *blend, double weight, const txf_reading *reading) {
    for (int axis = 0; axis < 3; axis++) blend->sum.velocity[axis] += weight * reading->velocity[axis];
    blend->sum.pressure += weight * reading->pressure;
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (i != TXF_ARRIVAL_TIME || !isnan(reading->statistics[i]))
            blend->sum.statistics[i] += weight * reading->statistics[i];
    blend->weight += weight;
    if (!isnan(reading->statistics[TXF_ARRIVAL_TIME])) blend->reached += weight;
}

txf_reading txf_blend_result(const txf_blend *blend) {
    txf_blend whole = {0};
    txf_blend_add(&whole, 1 / blend->weight, &blend->sum);
    whole.sum.statistics[TXF_ARRIVAL_TIME] = blend->reached >= 0.5 * blend->weight
                                                 ? blend->sum.statistics[TXF_ARRIVAL_TIME] / blend->reached
                                                 : (double)NAN;
    return whole.sum;
}

// A cell of a point's stencil.
typedef struct tap {
    struct txf_weighted_cell at;
    int point;
} tap;

static int by_layer(const void *a, const void *b) {
    const tap *first = a, *second = b;
    for (int axis = 2; axis >= 0; axis--)
        if (first->at.cell[axis] != second->at.cell[axis])
            return first->at.cell[axis] - second->at.cell[axis];
    return first->point - second->point;
}

// One read from the device for each layer, however many points there are.
static bool blend_taps(const txf_scene *scene, const txf_solver *solver, const tap *taps, size_t count,
                       bool statistics, txf_blend *blends, txf_error *error) {
    int channels = statistics ? SEEN_CHANNELS : MEAN_CHANNELS;
    for (const tap *first = taps, *end; first < taps + count && !error->status; first = end) {
        txf_box box = {0};
        for (end = first; end < taps + count && end->at.cell[2] == first->at.cell[2]; end++)
            box = txf_box_union(box, txf_box_of_cell(end->at.cell));
        float *seen = txf_allocate(txf_box_cells(box) * (size_t)channels, sizeof *seen, error);
        bool ok =
            seen && (statistics ? txf_solver_read_statistics : txf_solver_read)(solver, box, seen, error);
        for (const tap *t = first; ok && t < end; t++) {
            txf_reading reading = txf_reading_of_cell(
                scene, seen + txf_box_index(box, t->at.cell) * (size_t)channels, channels);
            txf_blend_add(&blends[t->point], t->at.weight, &reading);
        }
        free(seen);
    }
    return error->status == TXF_OK;
}

txf_reading *txf_read_at_points(const txf_scene *scene, const txf_solver *solver, const txf_point *points,
                                const txf_stencil *stencils, int count, bool statistics, txf_error *error) {
    const txf_site *site = &solver->site;
    size_t tap_count = 0;
    tap *taps = txf_allocate(8 * (size_t)count, sizeof *taps, error);
    txf_blend *blends = txf_allocate((size_t)count, sizeof *blends, error);
    txf_reading *readings = txf_allocate((size_t)count, sizeof *readings, error);
    bool ok = taps && blends && readings;
    for (int point = 0; ok && point < count; point++)
        for (int i = 0; i < stencils[point].count; i++)
            if (txf_box_holds(site->block, stencils[point].cells[i].cell))
                taps[tap_count++] = (tap){stencils[point].cells[i], point};
    if (ok) qsort(taps, tap_count, sizeof *taps, by_layer);
    ok = ok && blend_taps(scene, solver, taps, tap_count, statistics, blends, error) &&
         site->ranks->reduce(site->ranks, TXF_SUM, blends, (size_t)count * TXF_BLEND_DOUBLES, error);
    for (int point = 0; ok && point < count; point++) {
        readings[point] = txf_blend_result(&blends[point]);
        txf_reading_lower(&readings[point], scene, points[point].position[2]);
    }
    free(blends);
    free(taps);
    if (ok) return readings;
    free(readings);
    return NULL;
}

txf_reading *txf_read_at_probes(const txf_scene *scene, const txf_solver *solver, txf_error *error) {
    return txf_read_at_points(scene, solver, scene->c->probes, scene->setup.probes, scene->c->probe_count,
                              true, error);
}

// ---- Forces

void txf_force_in_world(const txf_scene *scene, const double lattice[3], double world[3]) {
    txf_frame_turn_to_world(&scene->c->frame, lattice, world);
    for (int axis = 0; axis < 3; axis++) world[axis] *= scene->force_unit;
}

void txf_mean_force(const txf_scene *scene, const txf_solver *solver, double world[3]) {
    int64_t from = scene->setup.mean_from < solver->flow->steps ? scene->setup.mean_from : INT64_MAX;
    for (size_t axis = 0; axis < 3; axis++)
        world[axis] = txf_series_mean(txf_forces_series(solver->forces), axis, from, INT64_MAX);
    txf_force_in_world(scene, world, world);
}
