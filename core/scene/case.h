// A case as the user wrote it: in SI units and the world's coordinates. docs/cases.md describes the file.
#pragma once

#include "core/flow/setup.h"
#include "core/scene/geometry.h"
#include "core/scene/tree.h"

typedef enum txf_profile_kind { TXF_LOG_LAW, TXF_UNIFORM, TXF_MEASURED } txf_profile_kind;

typedef struct txf_profile_point {
    double height, speed;
} txf_profile_point;

typedef struct txf_wind {
    bool blows;
    txf_profile_kind profile;
    double speed, at; // the speed at that height; 0 leaves a measured profile as it is
    double from, roughness;
    txf_profile_point *points; // of a measured profile, rising
    int point_count;
} txf_wind;

double txf_wind_speed(const txf_wind *wind, double height);

// A probe or a source.
typedef struct txf_point {
    const char *name;
    double position[3];
    txf_node *node;          // where its position was written
    double rate, start, end; // of a source
} txf_point;

typedef enum txf_statistic {
    TXF_MEAN_SPEED,
    TXF_ENERGY,
    TXF_MEAN_CONCENTRATION,
    TXF_STATISTICS
} txf_statistic;

extern const char *const txf_statistic_names[]; // by txf_statistic, then NULL

typedef struct txf_case {
    txf_pool pool;
    txf_node *tree; // the file, with every --set and default written in
    const char **warnings;
    int warning_count;

    txf_frame frame;
    txf_geometry geometry;
    txf_wind wind;
    txf_face faces[3][2]; // with velocities along the lattice's axes

    double viscosity, density, smagorinsky, acceleration[3];
    bool bgk;
    double diffusivity;

    txf_point *sources, *probes;
    int source_count, probe_count;

    double duration, average_from;
    double probe_every;
    double *map_heights;
    int map_count;
    bool write_fields, statistics[TXF_STATISTICS];
    bool write_checkpoints;
    double checkpoint_every; // 0 to go by the clock on the wall; infinite for only the last
    bool default_average_from, default_probe_every; // whether those are shares of the duration
} txf_case;

// `settings` are --set's assignments, and end with NULL.
txf_case *txf_case_load(const char *path, const char *const *settings, txf_error *error);

// The same from text. `path` is for messages, and what relative paths start from.
txf_case *txf_case_parse(const char *path, const char *text, size_t size, const char *const *settings,
                         txf_error *error);

// Replaces the defaults that follow the duration with those of an earlier run, which may have been shorter.
bool txf_case_inherit(txf_case *c, double average_from, double probe_every, txf_error *error);

void txf_case_destroy(txf_case *c);

// Notes something that the user should know, for the log and the summary.
void txf_case_warn(txf_case *c, const char *format, ...) TXF_PRINTF(2, 3);
