// The lid-driven cavity. The tables have the lid at y = 1, where ours is at z = 1.
#include "tools/validation/metrics.h"

// A station knows u on the upright centre line, or w on the level one.
static void add_line(txf_study_run *exam, bool upright, const char *file, const char *header) {
    const txf_column columns[] = {{"place", {upright ? "y_over_L" : "x_over_L"}, true, true, TXF_NUMBER},
                                  {"value", {header}, true, true, TXF_NUMBER},
                                  {0}};
    for (const txf_node *row = txf_study_table(exam, file, columns); row; row = row->next) {
        double place = txf_study_number(exam, row, "place"), value = txf_study_number(exam, row, "value");
        if (place > 0 && place < 1) // the walls are given, not found
            txf_study_add_station(exam, upright ? (txf_station){{0.5, 0, place}, {value, NAN}}
                                                : (txf_station){{place, 0, 0.5}, {NAN, value}});
    }
}

static void lay_out_square(txf_study_run *exam) {
    bool slow = exam->study->variant == 100;
    add_line(exam, true, "ghia1982_u.csv", slow ? "u_over_Ulid_Re100" : "u_over_Ulid_Re1000");
    add_line(exam, false, "ghia1982_v.csv", slow ? "v_over_Ulid_Re100" : "v_over_Ulid_Re1000");
}

static void lay_out_cube(txf_study_run *exam) {
    add_line(exam, true, "cavity3d_re1000_u.csv", "u_over_Ulid");
    add_line(exam, false, "cavity3d_re1000_v.csv", "v_over_Ulid");
}

static void score(txf_study_run *exam, const txf_study_result *evidence) {
    const char *source =
        exam->study->extent[1] > 0 ? "Albensoeder and Kuhlmann 2005" : "Ghia, Ghia and Shin 1982";
    txf_pairs u = {0}, w = {0};
    for (int i = 0; i < exam->station_count; i++) {
        const txf_station *station = &exam->stations[i];
        txf_pairs_add(exam, &u, station->position[2], evidence->readings[i].velocity[0], station->known[0]);
        txf_pairs_add(exam, &w, station->position[0], evidence->readings[i].velocity[2], station->known[1]);
    }
    txf_study_add_score(exam, "worst error in u, of the lid's speed", txf_worst_error(&u), -INFINITY, 0.015);
    txf_study_add_score(exam, "worst error in w, of the lid's speed", txf_worst_error(&w), -INFINITY, 0.015);
    txf_study_plot_along(exam, &u, "u on the upright centre line", "z (m)", "m/s", source);
    txf_study_plot_along(exam, &w, "w on the level centre line", "x (m)", "m/s", source);
}

const txf_study txf_cavity_studies[] = {
    {"cavity_100",
     "The square cavity at Re 100",
     true,
     128,
     1,
     {1, 0, 1},
     "cavity.yaml",
     "fluid.viscosity=0.01",
     100,
     .lay_out = lay_out_square,
     .score = score},
    {"cavity_1000",
     "The square cavity at Re 1000",
     true,
     192,
     1,
     {1, 0, 1},
     "cavity.yaml",
     NULL,
     1000,
     .lay_out = lay_out_square,
     .score = score},
    {"cavity_3d",
     "The cubic cavity at Re 1000",
     true,
     160,
     1,
     {1, 1, 1},
     "cavity.yaml",
     "faces.y=wall",
     1000,
     .lay_out = lay_out_cube,
     .score = score},
    {0},
};
