// A case put on the lattice: the time step, the solver's setup, and the way back to SI units.
#pragma once

#include <jansson.h>

#include "core/scene/case.h"

// A source as steering has left it.
typedef struct txf_vent {
    const char *name;
    double position[3]; // its first point
    double rate;        // kg/s
    int first, count;   // its emitters
    double end;         // the step at which it stops for good
    bool by_mass;
} txf_vent;

typedef struct txf_scene {
    txf_case *c;
    txf_setup setup; // its concentrations are in kg/m3
    double dt;       // s
    int64_t steps;   // with those of the spin-up

    int64_t checkpoint_stride; // in steps; 0 to go by the clock on the wall
    int64_t series_stride;     // in steps; 0 for no series of fields
    uint64_t solid_hash;       // of the solid cells, once txf_scene_survey has seen them
    uint64_t geometry_hash;    // of those that the case gives, even if an earlier run's have replaced them
    double speed_unit, pressure_unit; // m/s in a cell a step, and Pa in a unit of density
    double force_unit;                // N
    double reference_speed;           // of the wind at its own height, in m/s

    txf_vent *vents;
    int vent_count;
    json_t *vent_numbers; // by name
    json_t *first_orders; // by the name of a source that steering adds: the step at which it does
    txf_order *orders, *pending,
        *last_order; // all, by step; the first that has not been carried out; and the last
    int order_count;
} txf_scene;

// The first step at or after a time, and the time of a step. Steps count from the start of the spin-up.
int64_t txf_scene_step_at(const txf_scene *scene, double time);
double txf_scene_time_at(const txf_scene *scene, int64_t step);

// The wind at a height above the ground over that of the lowest cell, by the law of the wall; 1 from that
// cell's centre up.
double txf_scene_wall_factor(const txf_scene *scene, double height);

// The host memory that the probes' series takes by the end, on each rank.
double txf_scene_series_bytes(const txf_scene *scene);

// The scene takes over the case, even if it fails. A NULL case gives NULL.
txf_scene *txf_scene_create(txf_case *c, txf_error *error);
void txf_scene_destroy(txf_scene *scene);

// The same in three steps. The first costs little however large the lattice is, and tells what memory it
// needs.
txf_scene *txf_scene_outline(txf_case *c, txf_error *error);
bool txf_scene_voxelize(txf_scene *scene, txf_error *error);
bool txf_scene_place_points(txf_scene *scene, txf_error *error); // the sources and probes
