// A wind study as the user wrote it: a case with a climate, directions, scenarios and criteria.
// docs/studies.md describes it.
#pragma once

#include "core/case/case.h"
#include "core/study/comfort.h"
#include "core/study/weather_file.h"

enum {
    TXF_MAX_SCENARIOS = 16,
    TXF_MAX_CRITERIA = 6,
    TXF_MAX_PERCENTILES = 4,
    TXF_MAX_HEIGHTS = 3 + TXF_MAX_CRITERIA
};

typedef struct txf_scenario {
    const char *name;
    txf_node *add, *remove; // or NULL
    txf_case *c;            // it holds the geometry; it may be the envelope
    txf_footprints footprints;
} txf_scenario;

// The pixels that all runs are sampled on: a north-up square around a circle.
typedef struct txf_site {
    txf_circle circle;
    int side;
    double pixel;
    double heights[TXF_MAX_HEIGHTS]; // rising
    int height_count;
} txf_site;

static inline size_t txf_site_pixels(const txf_site *site) { return (size_t)site->side * (size_t)site->side; }

// A pixel's centre, and the pixel nearest to a place. They count from the south-west, row by row.
void txf_site_place(const txf_site *site, size_t pixel, double place[2]);
size_t txf_site_pixel(const txf_site *site, const double place[2]);

// Start from {0}.
typedef struct txf_study {
    txf_pool pool;
    const char *path;
    txf_node *tree;
    txf_inputs inputs;
    txf_warnings warnings;

    txf_weather_file weather;
    txf_climate climate;                 // with a sector for each direction
    double roughnesses[TXF_MAX_SECTORS]; // of the land upwind of the site; 0 for the wind's own
    txf_criterion criteria[TXF_MAX_CRITERIA];
    txf_scenario scenarios[TXF_MAX_SCENARIOS]; // the first is what the others are compared with
    double percentiles[TXF_MAX_PERCENTILES], backgrounds[TXF_MAX_GASES];
    int criterion_count, scenario_count, percentile_count;

    // The case with all that any scenario has. Each direction's lattice is fitted to it, and its probes are
    // the receptors.
    txf_case *envelope;
    txf_site site;
} txf_study;

void txf_study_free(txf_study *study);

static inline double txf_study_bearing(const txf_study *study, int direction) {
    return 360.0 * direction / study->climate.sectors;
}

// The tree that every direction starts from.
txf_node *txf_envelope_tree(txf_reader *r, const txf_study *study);

// A run's case from a tree. The other two are as in txf_case_options.
txf_case *txf_study_read_case(const txf_study *study, const txf_node *tree, const txf_case *geometry,
                              const txf_earlier_case *earlier, txf_error *error);

// The envelope in the wind from a direction.
txf_case *txf_study_fit(txf_study *study, int direction, txf_error *error);

// A scenario on that lattice, without the receptors that its solids cover. `fitted` must outlive it.
txf_case *txf_study_case(txf_study *study, const txf_scenario *scenario, const txf_case *fitted,
                         const txf_earlier_case *earlier, txf_error *error);

bool txf_scenario_covers(const txf_scenario *scenario, const double position[3]);

#define txf_study_warn(study, ...) txf_warn(&(study)->warnings, &(study)->pool, __VA_ARGS__)
