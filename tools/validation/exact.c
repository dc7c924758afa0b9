// Studies whose answer is a formula.
#include "tools/validation/metrics.h"

static void lay_out_channel(txf_study_run *exam) {
    for (int i = 0; i < exam->resolution; i++) {
        double z = (i + 0.5) / exam->resolution;
        txf_study_add_station(exam, (txf_station){{0, 0, z}, {4 * z * (1 - z)}});
    }
}

static void score_channel(txf_study_run *exam, const txf_study_result *evidence) {
    txf_pairs u = {0};
    for (int i = 0; i < exam->station_count; i++)
        txf_pairs_add(exam, &u, exam->stations[i].position[2], evidence->readings[i].velocity[0],
                      exam->stations[i].known[0]);
    txf_study_add_score(exam, "worst error, of the peak speed", txf_worst_error(&u), -INFINITY, 0.01);
    txf_study_plot_along(exam, &u, "Across the channel", "z (m)", "m/s", "Exact");
}

static void lay_out_stream(txf_study_run *exam) {
    for (int x = 16; x <= 44; x += 4)
        txf_study_add_station(exam, (txf_station){{x, 0, 16}, {1 / (M_PI * x)}});
}

static void score_stream(txf_study_run *exam, const txf_study_result *evidence) {
    txf_pairs c = {0};
    for (int i = 0; i < exam->station_count; i++)
        txf_pairs_add(exam, &c, exam->stations[i].position[0],
                      evidence->readings[i].statistics[TXF_MEAN_CONCENTRATION], exam->stations[i].known[0]);
    txf_study_add_score(exam, "worst relative error", txf_worst_relative_error(&c), -INFINITY, 0.05);
    txf_study_plot_along(exam, &c, "On the plume's axis", "x (m)", "kg/m3", "Exact");
}

// ---- The log law, on masts from the inflow to the outflow. Each is a row of several across the wind.

enum { MASTS = 5, ABREAST = 16 };

static void lay_out_masts(txf_study_run *exam) {
    const double *extent = exam->study->extent, cell = exam->study->length / exam->resolution;
    for (int mast = 0; mast < MASTS; mast++)
        for (int layer = 0; layer < exam->resolution; layer += 1 + layer / 3)
            for (int i = 0; i < ABREAST; i++)
                txf_study_add_station(
                    exam, (txf_station){.position = {0.96 * extent[0] * (mast / (MASTS - 1.0) - 0.5),
                                                     extent[1] * ((i + 0.5) / ABREAST - 0.5),
                                                     (layer + 0.5) * cell}});
}

static void score_masts(txf_study_run *exam, const txf_study_result *evidence) {
    const txf_wind *wind = &evidence->model->c->wind;
    txf_pairs all = {0}, u = {0}, k = {0};
    double kept[2] = {0}; // the energy at the last mast, and the wind's own
    for (int row = 0; row < exam->station_count; row += ABREAST) {
        double z = exam->stations[row].position[2], speed = 0, energy = 0;
        for (int i = row; i < row + ABREAST; i++) {
            speed += evidence->readings[i].velocity[0] / ABREAST;
            energy += evidence->readings[i].statistics[TXF_ENERGY] / ABREAST;
        }
        txf_pairs_add(exam, &all, z, speed, txf_wind_speed(wind, z));
        if (row < exam->station_count / MASTS * (MASTS - 1)) continue;
        txf_turbulence given = txf_wind_turbulence(wind, z);
        double wanted = 0.5 * (pow(given.rms[0], 2) + pow(given.rms[1], 2) + pow(given.rms[2], 2));
        txf_pairs_add(exam, &u, z, speed, txf_wind_speed(wind, z));
        txf_pairs_add(exam, &k, z, energy, wanted);
        kept[0] += energy;
        kept[1] += wanted;
    }
    txf_study_add_score(exam, "worst relative error", txf_worst_relative_error(&all), -INFINITY, 0.1);
    txf_study_add_score(exam, "share of k resolved at the outflow", kept[0] / kept[1], 0.2, INFINITY);
    txf_study_plot_along(exam, &u, "Speed at the outflow", "z (m)", "m/s", "Log law");
    txf_study_plot_along(exam, &k, "k at the outflow", "z (m)", "m2/s2", "Surface layer");
}

const txf_study txf_exact_studies[] = {
    {"poiseuille", "Flow between two walls", .resolution = 32, .length = 1, .extent = {0, 0, 1},
     .file = "poiseuille.yaml", .lay_out = lay_out_channel, .score = score_channel},
    {"point_source", "A point source in a uniform stream", .resolution = 64, .length = 32,
     .extent = {64, 32, 32}, .file = "point_source.yaml", .lay_out = lay_out_stream, .score = score_stream},
    {"log_law", "An empty domain", .resolution = 64, .length = 256, .extent = {1536, 512, 256},
     .file = "log_law.yaml", .lay_out = lay_out_masts, .score = score_masts},
    {0},
};
