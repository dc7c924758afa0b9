// The files of a run. docs/outputs.md describes them. Every rank calls these, after txf_solver_settle.
#pragma once

#include "core/base/file.h"
#include "core/flow/solver.h"
#include "core/scene/scene.h"

// final.vtkhdf and mean.vtkhdf, if the case asks for fields.
bool txf_output_fields(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// The fields of this moment as a file of the series, and its index. It may be called after any step of the
// plume.
bool txf_output_moment(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// The index of the series' files up to this moment.
bool txf_output_index(const txf_scene *scene, const txf_solver *solver, const char *folder, txf_error *error);

// What final.vtkhdf and mean.vtkhdf take.
double txf_output_field_bytes(const txf_scene *scene, const txf_solver *solver);

// probes.csv. Without probes it is only a header, as is the next.
bool txf_output_probe_means(const txf_scene *scene, const txf_solver *solver, const char *folder,
                            txf_error *error);

// probe_series.csv and, with solids, forces.csv. They may also be written after the flow has diverged, and
// then end at the last sound state.
bool txf_output_series(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// For each height of the case's maps: pictures of the speed and, with sources, the concentration; and
// GeoTIFFs.
bool txf_output_maps(const txf_scene *scene, const txf_solver *solver, const char *folder, txf_error *error);
txf_path txf_map_picture_name(txf_statistic statistic, double height);
