#include "core/output/reading.h"

#include "core/kernels/host.h"

txf_reading txf_reading_of(const txf_scene *scene, const double *seen, int channels) {
    double unit = scene->speed_unit;
    const double *u = seen + SEEN_VELOCITY;
    txf_reading reading = {
        .velocity = {unit * u[0], unit * u[1], unit * u[2]},
        .speed =
            unit * (channels > SEEN_SPEED ? seen[SEEN_SPEED] : sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2])),
        .k = channels > SEEN_ENERGY ? unit * unit * seen[SEEN_ENERGY] : 0,
        .pressure = scene->pressure_unit * seen[SEEN_DENSITY],
        .concentration = seen[SEEN_CONCENTRATION],
    };
    txf_frame_turn_to_world(&scene->c->frame, reading.velocity, reading.velocity);
    return reading;
}

txf_reading txf_reading_of_cell(const txf_scene *scene, const float *seen) {
    double wide[MEAN_CHANNELS];
    for (int i = 0; i < MEAN_CHANNELS; i++) wide[i] = (double)seen[i];
    return txf_reading_of(scene, wide, MEAN_CHANNELS);
}
