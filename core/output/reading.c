#include "core/output/reading.h"

#include <stdlib.h>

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
            [TXF_SPEED_RMS] = unit * sqrt(fmax(squared + 2 * all[SEEN_ENERGY] - speed * speed, 0)),
            [TXF_SPEED_RATIO] = wind->blows ? unit * speed / scene->reference_speed : 0,
            [TXF_CONCENTRATION_RMS] = sqrt(fmax(all[SEEN_VARIANCE], 0)),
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

// ---- Between cells

void txf_blend_add(txf_blend *blend, double weight, const txf_reading *reading) {
    for (int axis = 0; axis < 3; axis++) blend->sum.velocity[axis] += weight * reading->velocity[axis];
    blend->sum.pressure += weight * reading->pressure;
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (!isnan(reading->statistics[i])) blend->sum.statistics[i] += weight * reading->statistics[i];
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

bool txf_blend_stencil(txf_blend *blend, const txf_scene *scene, const txf_solver *solver,
                       const txf_stencil *stencil, bool mean, txf_error *error) {
    txf_box own = txf_box_intersect(txf_stencil_box(stencil), solver->site.block);
    int channels = mean ? SEEN_CHANNELS : MEAN_CHANNELS;
    float cells[8 * SEEN_CHANNELS];
    if (!(mean ? txf_solver_read_statistics : txf_solver_read)(solver, own, cells, error)) return false;
    TXF_EACH_CELL(cell, own) {
        txf_reading reading =
            txf_reading_of_cell(scene, cells + txf_box_index(own, cell) * (size_t)channels, channels);
        txf_blend_add(blend, stencil->weight[txf_box_index(txf_stencil_box(stencil), cell)], &reading);
    }
    return true;
}

txf_reading *txf_read_at_probes(const txf_scene *scene, const txf_solver *solver, txf_error *error) {
    const txf_site *site = &solver->site;
    size_t count = (size_t)site->setup->probe_count;
    txf_blend *blends = txf_allocate(count, sizeof *blends, error);
    txf_reading *readings = txf_allocate(count, sizeof *readings, error);
    for (size_t probe = 0; blends && probe < count && !error->status; probe++)
        txf_blend_stencil(&blends[probe], scene, solver, &site->setup->probes[probe], true, error);
    bool ok = blends && readings && !error->status &&
              site->ranks->reduce(site->ranks, TXF_SUM, blends, count * TXF_BLEND_DOUBLES, error);
    for (size_t probe = 0; ok && probe < count; probe++) readings[probe] = txf_blend_result(&blends[probe]);
    free(blends);
    if (ok) return readings;
    free(readings);
    return NULL;
}

// ---- Forces

void txf_force_in_world(const txf_scene *scene, const double lattice[3], double world[3]) {
    txf_frame_turn_to_world(&scene->c->frame, lattice, world);
    for (int axis = 0; axis < 3; axis++) world[axis] *= scene->force_unit;
}

void txf_mean_force(const txf_scene *scene, const txf_solver *solver, double world[3]) {
    int64_t from =
        scene->setup.mean_from < solver->flow->steps ? scene->setup.mean_from : solver->flow->steps;
    for (size_t axis = 0; axis < 3; axis++)
        world[axis] = txf_series_mean(txf_forces_series(solver->forces), axis, from, INT64_MAX);
    txf_force_in_world(scene, world, world);
}
