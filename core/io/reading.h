// What is known of a place, in SI units and the world's axes. Every output goes through here.
#pragma once

#include "core/case/model.h"
#include "core/solver/solver.h"

typedef struct txf_reading {
    double velocity[3]; // east, north, up
    double pressure;
    double
        statistics[TXF_STATISTICS]; // NaN for means that have not begun, and an arrival that has not happened
} txf_reading;

// From the first `channels` of the OBSERVED_ channels. Without its own, the speed is that of the velocity.
txf_reading txf_reading_of(const txf_model *model, const double *observed, int channels);
txf_reading txf_reading_of_cell(const txf_model *model, const float *observed, int channels);

// A weighted mean of readings. Start from {0}. Ranks combine theirs by adding up the doubles.
typedef struct txf_blend {
    txf_reading sum;
    double weight, known[TXF_STATISTICS]; // of all, and of those that have a value of each statistic
} txf_blend;

enum { TXF_BLEND_DOUBLES = sizeof(txf_blend) / sizeof(double) };

void txf_blend_add(txf_blend *blend, double weight, const txf_reading *reading);

// An arrival time is known if it is at half the weight. The blend must have some.
txf_reading txf_blend_result(const txf_blend *blend);

// Takes the mean wind of the lowest cell down to a height above the ground that is under its centre.
void txf_reading_lower(txf_reading *reading, const txf_model *model, double height);

// The statistics or the present state at some points, over all ranks. The caller frees them.
txf_reading *txf_read_at_points(const txf_model *model, const txf_solver *solver, const txf_point *points,
                                const txf_stencil *stencils, int count, bool statistics, txf_error *error);

// Their statistics.
txf_reading *txf_read_at_probes(const txf_model *model, const txf_solver *solver, txf_error *error);

// A probe at a moment of their series.
txf_reading txf_reading_in_series(const txf_model *model, const txf_series *series, size_t moment, int probe);

// A force of the solver's series, in N and the world's axes.
void txf_force_in_world(const txf_model *model, const double lattice[3], double world[3]);

// Over the time of the means, and NaN if that has not begun. The solver has forces, and has settled.
void txf_mean_force(const txf_model *model, const txf_solver *solver, double world[3]);
