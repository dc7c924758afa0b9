// The files of a run. docs/outputs.md describes them. Every rank calls these, after txf_solver_settle.
#pragma once

#include "core/base/file.h"
#include "core/flow/solver.h"
#include "core/output/reading.h"
#include "core/scene/scene.h"

// final.vtkhdf and mean.vtkhdf, if the case asks for fields.
bool txf_output_fields(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// The fields of this moment as a file of the series. It may be called after any step of the plume.
bool txf_output_moment(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// What final.vtkhdf and mean.vtkhdf take.
double txf_output_field_bytes(const txf_scene *scene, const txf_solver *solver);

// probes.csv, on rank 0. Without probes it is only a header, as is the next.
bool txf_output_probe_means(const txf_case *c, const txf_reading *means, const char *folder,
                            txf_error *error);

// probe_series.csv and, with solids, forces.csv. They may also be written after the flow has diverged, and
// then end at the last sound state.
bool txf_output_series(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error);

// Pictures and GeoTIFFs for each height of the case's maps. Without means, the last instant gets pictures of
// its own. On rank 0, `errors` gets the typical standard errors of the first height, as shares of the mean
// speed and concentration, or NaN.
bool txf_output_maps(const txf_scene *scene, const txf_solver *solver, const char *folder, double errors[2],
                     txf_error *error);
txf_path txf_map_picture_name(txf_statistic statistic, double height, bool instant);

// Appends the names of all the maps that a run of the case may write.
void txf_output_name_maps(const txf_case *c, json_t *names);
