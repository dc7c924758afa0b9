// The CSV files: the probes' means, and the series of the probes and the forces.
#pragma once

#include "core/io/reading.h"

// probes.csv, on rank 0. Without probes it is only a header, as is the next.
bool txf_output_probe_means(const txf_case *c, const txf_reading *means, const char *dir, txf_error *error);

// probe_series.csv and, with solids, forces.csv. After a divergence they end at the last stable state.
bool txf_output_series(const txf_model *model, const txf_solver *solver, const char *dir, txf_error *error);
