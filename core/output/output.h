// The files of a run. docs/outputs.md describes them. Every rank calls these, after txf_solver_settle.
#pragma once

#include "core/flow/solver.h"
#include "core/scene/scene.h"

// final.vtkhdf and mean.vtkhdf, if the case asks for fields.
bool txf_output_fields(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// What those two files take.
double txf_output_field_bytes(const txf_scene *scene, const txf_solver *solver);

// probes.csv. Without probes it is only a header, as is the next.
bool txf_output_probe_means(const txf_scene *scene, const txf_solver *solver, const char *folder,
                            txf_error *error);

// probe_series.csv and, with solids, forces.csv. They may also be written after the flow has diverged, and
// then end at the last sound state.
bool txf_output_series(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// speed_HEIGHTm.png and, with sources, concentration_HEIGHTm.png for each height of the case's maps.
bool txf_output_maps(const txf_scene *scene, const txf_solver *solver, const char *folder, txf_error *error);
