// The wind-tunnel cases of the Architectural Institute of Japan.
#include "tools/validation/metrics.h"

static txf_station station_of(txf_study_run *exam, const txf_node *row) {
    return (txf_station){.position = {txf_study_number(exam, row, "x"), txf_study_number(exam, row, "y"),
                                      txf_study_number(exam, row, "z")}};
}

// clang-format off
#define POSITION {"x", {"x_m", "x_east_m"}, true, true, TXF_NUMBER}, {"y", {"y_m", "y_north_m"}, true, true, TXF_NUMBER}, {"z", {"z_m"}, true, true, TXF_NUMBER}
// clang-format on

// ---- A

static void lay_out_building(txf_study_run *exam) {
    static const txf_column columns[] = {POSITION,
                                         {"u", {"U_m_s"}, true, true, TXF_NUMBER},
                                         {"v", {"V_m_s"}, true, true, TXF_NUMBER},
                                         {"k", {"k_m2_s2"}, true, true, TXF_NUMBER},
                                         {0}};
    for (const txf_node *row = txf_study_table(exam, "aij_A_points.csv", columns); row; row = row->next) {
        txf_station station = station_of(exam, row);
        for (int i = 0; i < 3; i++) station.known[i] = txf_study_number(exam, row, columns[3 + i].key);
        txf_study_add_station(exam, station);
    }
}

static void score_building(txf_study_run *exam, const txf_study_result *evidence) {
    const double allowance = 0.05 * 4.491; // of the wind at the roof
    txf_pairs speed = {0}, u = {0}, k = {0};
    for (int i = 0; i < exam->station_count; i++) {
        const double *known = exam->stations[i].known, *model = evidence->readings[i].velocity;
        txf_pairs_add(exam, &speed, i, hypot(model[0], model[1]), hypot(known[0], known[1]));
        txf_pairs_add(exam, &u, i, model[0], known[0]);
        txf_pairs_add(exam, &k, i, evidence->readings[i].statistics[TXF_ENERGY], known[2]);
    }
    txf_study_add_score(exam, "hit rate on horizontal speed", txf_hit_rate(&speed, allowance), 0.9, INFINITY);
    txf_study_add_score(exam, "hit rate on U", txf_hit_rate(&u, allowance), 0.75, INFINITY);
    txf_study_add_score(exam, "FB of resolved k", txf_fractional_bias(&k), -INFINITY, INFINITY);
    txf_study_plot_against(exam, &speed, "Horizontal speed", "m/s", false);
    txf_study_plot_against(exam, &u, "U", "m/s", false);
    txf_study_plot_against(exam, &k, "k", "m2/s2", false);
}

// ---- E

static void lay_out_town(txf_study_run *exam) {
    static const txf_column columns[] = {POSITION,
                                         {"from", {"wind_from_deg"}, true, true, TXF_NUMBER},
                                         {"ratio", {"speed_over_Uref_after"}, true, true, TXF_NUMBER},
                                         {0}};
    for (const txf_node *row = txf_study_table(exam, "aij_E_points.csv", columns); row; row = row->next) {
        txf_station station = station_of(exam, row);
        station.known[0] = txf_study_number(exam, row, "ratio");
        if (txf_study_number(exam, row, "from") == exam->study->variant) txf_study_add_station(exam, station);
    }
}

static void score_town(txf_study_run *exam, const txf_study_result *evidence) {
    txf_pairs ratio = {0};
    for (int i = 0; i < exam->station_count; i++)
        txf_pairs_add(exam, &ratio, i, evidence->readings[i].statistics[TXF_SPEED_RATIO],
                      exam->stations[i].known[0]);
    txf_study_add_score(exam, "correlation", txf_correlation(&ratio), 0.8, INFINITY);
    txf_study_add_score(exam, "FAC2", txf_fac2(&ratio), 0.85, INFINITY);
    txf_study_add_score(exam, "FB", txf_fractional_bias(&ratio), -INFINITY, INFINITY);
    txf_study_plot_against(exam, &ratio, "Speed over the wind's at 15.9 m", "", false);
}

// ---- H

static void lay_out_release(txf_study_run *exam) {
    static const txf_column columns[] = {POSITION,
                                         {"c", {"C_ppm"}, true, true, TXF_NUMBER},
                                         {"u", {"U_m_s"}, true, true, TXF_NUMBER},
                                         {"twin", {"is_duplicate"}, true, true, TXF_NUMBER},
                                         {0}};
    for (const txf_node *row = txf_study_table(exam, "aij_H_points.csv", columns); row; row = row->next) {
        txf_station station = station_of(exam, row);
        double c = txf_study_number(exam, row, "c");
        station.known[0] = c > 1 ? c : (double)NAN; // less is the sensor's noise
        station.known[1] = txf_study_number(exam, row, "u");
        if (txf_study_number(exam, row, "twin") == 0) txf_study_add_station(exam, station);
    }
}

static void score_release(txf_study_run *exam, const txf_study_result *evidence) {
    const double ppm = 1e6 * 5.83e-6 / 6.8e-6; // in 1 kg/m3, by the source's volume and mass
    txf_pairs c = {0}, u = {0};
    for (int i = 0; i < exam->station_count; i++) {
        txf_pairs_add(exam, &c, i, ppm * evidence->readings[i].statistics[TXF_MEAN_CONCENTRATION],
                      exam->stations[i].known[0]);
        txf_pairs_add(exam, &u, i, evidence->readings[i].velocity[0], exam->stations[i].known[1]);
    }
    txf_study_add_score(exam, "FAC2", txf_fac2(&c), 0.65, INFINITY);
    txf_study_add_score(exam, "FB", txf_fractional_bias(&c), -0.3, 0.3);
    txf_study_add_score(exam, "NMSE", txf_nmse(&c), -INFINITY, 4);
    txf_study_add_score(exam, "hit rate on U", txf_hit_rate(&u, 0.05 * 3.226), -INFINITY, INFINITY);
    txf_study_plot_against(exam, &c, "Concentration", "ppm", true);
    txf_study_plot_against(exam, &u, "U", "m/s", false);
}

#define TOWN(name, side, bearing)                                                                     \
    {                                                                                                 \
        name, "AIJ E: Niigata in a wind from the " side, true, 75, 60, {560, 500, 180}, "aij_e.yaml", \
            "wind.from=" #bearing, bearing, .lay_out = lay_out_town, .score = score_town              \
    }

const txf_study txf_tunnel_studies[] = {
    {"aij_a",
     "AIJ A: one building",
     true,
     40,
     0.08,
     {1.12, 0.8, 0.64},
     "aij_a.yaml",
     .lay_out = lay_out_building,
     .score = score_building},
    TOWN("aij_e_north", "north", 0),
    TOWN("aij_e_east", "east", 90),
    TOWN("aij_e_south", "south", 180),
    TOWN("aij_e_west", "west", 270),
    {"aij_h",
     "AIJ H: a release behind a building",
     true,
     20,
     0.1,
     {2, 1.2, 1},
     "aij_h.yaml",
     .lay_out = lay_out_release,
     .score = score_release},
    {0},
};
