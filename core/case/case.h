// A case as the user wrote it: in SI units and the world's coordinates. docs/cases.md describes the file.
#pragma once

#include "core/base/file.h"
#include "core/base/warnings.h"
#include "core/case/wind.h"
#include "core/config/edit.h"
#include "core/geometry/footprints.h"
#include "core/gis/gis.h"
#include "core/solver/setup.h"
#include "core/solver/statistics.h"

// A probe, or a point of a source.
typedef struct txf_point {
    const char *name;
    double position[3];
    txf_node *node; // where its position was written
} txf_point;

typedef enum txf_spread { TXF_AT_POINT, TXF_IN_BOX, TXF_ALONG_LINE } txf_spread;

// The case file's words for each txf_spread and each txf_boundary_kind, and then NULL.
extern const char *const txf_spread_keys[], *const txf_boundary_keys[];

// How a source's strength is specified.
typedef enum txf_amount { TXF_BY_RATE, TXF_BY_RATE_PER_LENGTH, TXF_BY_MASS } txf_amount;

typedef struct txf_case_source {
    txf_spread spread;
    txf_point *points; // its position, a box's lowest and highest corner, or a line's vertices
    int point_count;
    txf_node *node;    // that holds them
    double rate, puff; // kg/s from the start to the end, and kg at the start
    double start, end;
    txf_amount given;
    double
        *rates; // of a road network: per length, from each point to the next, and 0 between roads; else NULL
    int gas;
    double temperature; // of that; 0 for the air's
    double heat;        // W
    struct txf_exit {
        double diameter, speed, temperature;
    } exit; // of a stack; else zeros
} txf_case_source;

enum { TXF_MAX_CONTOURS = 6 };

// The values at which a statistic's maps have lines.
typedef struct txf_contours {
    int count;
    double values[TXF_MAX_CONTOURS];
    const char *texts[TXF_MAX_CONTOURS]; // as the user wrote them
} txf_contours;

// A gas, or a group of sources.
typedef struct txf_gas {
    const char *name;  // NULL in a case with no `gases`
    double molar_mass; // 0 if it is not given
    bool is_passive;
    double diffusivity, threshold, toxic_exponent; // the last is 0 for no toxic load
    txf_contours contours[TXF_STATISTICS];
} txf_gas;

// Zeros for a surface that is insulated.
typedef struct txf_heating {
    double temperature, flux; // one of them
} txf_heating;

// In metres, as if the ground were flat.
double txf_line_length(const txf_case_source *source);
double txf_segment_length(const txf_point ends[2]);

// The sum of a road network's rates, in kg/s.
double txf_network_rate(const txf_case_source *source);

// A steering event: a timed change to the wind or to a source. NaN leaves a number as it is.
typedef struct txf_steering_event {
    txf_node *node;
    double time, speed, from;
    txf_point source; // with no name for the wind, and with no node if the source stays where it is
    double rate;
    int gas;   // of a new source
    int emits; // 1 or 0 to switch it on or off, and else -1

    // Set when the event is added to the model:
    int64_t step;
    txf_emitter *emitters; // at the new position, for each level
    struct txf_steering_event *next;
} txf_steering_event;

enum { TXF_MAX_STEERING_EVENTS = 10000 };

// What a resumed run takes from the run that wrote its checkpoint, in place of the defaults.
typedef struct txf_earlier_case {
    txf_frame frame; // for a domain that is fitted
    txf_nest nest;
    txf_circle surroundings;
    double spin_up, average_from, probe_every, smagorinsky, gust_period;
    bool statistics[TXF_STATISTICS]; // these are kept whatever the case asks for
    bool has_tracer;
} txf_earlier_case;

// What a case is read with, besides its text. Each may be NULL or 0.
typedef struct txf_case_options {
    const txf_earlier_case *earlier;
    const struct txf_case *geometry_of; // whose geometry it takes, in place of its own entries
    int directions;                     // of the study that it is a run of
} txf_case_options;

typedef enum txf_pressure_output { TXF_NO_PRESSURE, TXF_ON_BUILDINGS, TXF_ON_FACADES } txf_pressure_output;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are grouped by meaning
typedef struct txf_case {
    txf_pool pool;
    txf_node *tree;    // the file, with every --set and default written in
    txf_inputs inputs; // the case's own file, and all that it names
    txf_warnings warnings;
    const char **geometry_notes; // one line for each geometry file, describing its contents
    int geometry_note_count;

    txf_origin origin;
    txf_frame frame; // of the whole domain, in the finest cells
    txf_nest nest;
    bool is_fitted;
    txf_circle focus; // with a radius of 0 if there is none
    int view_level;   // the level whose box the pictures in 3D show
    txf_geometry geometry;
    bool shares_geometry;              // with another case, which owns it
    double tallest_read;               // of the geometry, before the surroundings cut any off
    const char *files_crs;             // that of the first file of geometry that has one
    txf_solids solids[TXF_MAX_LEVELS]; // of each level; built by txf_model_voxelize
    txf_wind wind;
    txf_boundary boundaries[3][2]; // boundary conditions, with velocities along the lattice's axes

    double viscosity, density, smagorinsky, acceleration[3];
    bool bgk, has_wall_model; // BGK rather than regularised collision; whether the wall model is on
    double ground_roughness, wall_roughness;
    txf_gas gases[TXF_MAX_GASES];
    int gas_count; // at least 1
    double peak_window;
    double temperature, thermal_diffusivity; // the first is the ambient one, in K as are all others
    txf_heating surfaces[TXF_SURFACES];
    bool has_heat;

    txf_case_source *sources;
    txf_point *probes;
    int source_count, probe_count;
    txf_steering_event *events;
    int event_count;
    bool has_tracer; // possibly with no source until steering adds one

    double spin_up, duration, average_from; // the spin-up ends at t = 0
    double coarse_spin_up;                  // its first part, without the finest level
    double probe_every;
    double *map_heights;
    int map_count;
    const char *map_crs;   // NULL for the world's metres
    txf_circle map_extent; // the GeoTIFFs cover the square around it
    double series_every;   // 0 for no series of fields
    int series_stride;     // in cells
    bool write_fields, statistics[TXF_STATISTICS];
    bool write_checkpoints, write_report;
    txf_pressure_output pressure_output;
    const txf_footprints *footprints; // of the site's buildings, if a study has found them
    double checkpoint_every;          // 0 to go by wall-clock time; infinite for only the last
} txf_case;

// Whether a source is a puff or has an end, or steering switches one off.
bool txf_case_has_finite_release(const txf_case *c);

// The source that an event names, as the case gives it, with the event's rate and position.
txf_case_source txf_steered_source(const txf_case *c, const txf_steering_event *event);

// Enables the tracer in a case that has no sources.
bool txf_case_add_tracer(txf_case *c, txf_error *error);

// The first side face with an inflow boundary, as 2 * axis + side, or -1.
int txf_case_inflow_face(const txf_case *c);

void txf_case_destroy(txf_case *c);

// The box of a level, in the finest cells; and its frame, without the overlap and with cells of level `unit`.
txf_box txf_case_level_box(const txf_case *c, int level);
txf_frame txf_case_level_frame(const txf_case *c, int level, int unit);

// What the pictures in 3D show, in the finest cells; and a position in the world, with z above the ground, in
// it.
txf_frame txf_case_view(const txf_case *c);
void txf_case_to_view(const txf_case *c, const double position[3], double at[3]);

// What a study's maps and the table of buildings cover: the focus, or else the geometry, as far as the domain
// holds them in any wind.
txf_circle txf_case_site(const txf_case *c);

// Writes the probes into the tree, as a list in metres.
bool txf_case_put_probes(txf_case *c, txf_error *error);

// Writes the boxes into the tree as `domain.nest`, and returns that.
txf_node *txf_case_put_nest(txf_case *c, txf_error *error);

// Adds a warning for the log and the summary.
#define txf_case_warn(c, ...) txf_warn(&(c)->warnings, &(c)->pool, __VA_ARGS__)
