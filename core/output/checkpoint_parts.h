// The parts of a checkpoint, as its writer and its reader both know them.
#pragma once

#include "core/output/checkpoint.h"
#include "core/scene/steering.h"
#include "core/scene/traits.h"

enum { TXF_CHECKPOINT_FORMAT = 2 };

// Each is a dataset, and has an entry in the dataset "checksums". A later format only adds to their end. Each
// series has its steps and then its values.
typedef enum txf_part {
    TXF_PART_STATE,
    TXF_PART_CONCENTRATION,
    TXF_PART_MEANS,
    TXF_PART_RECORDS,
    TXF_PART_HEADER = TXF_PART_RECORDS + TXF_RECORDS,
    TXF_PART_SERIES,
    TXF_PART_BATCHES = TXF_PART_SERIES + 4,
    TXF_PARTS
} txf_part;

static const char *const TXF_PART_NAMES[TXF_PARTS] = {
    "state",  "concentration", "means",        "variance",    "peak",         "dosage", "arrival",
    "header", "probe_steps",   "probe_values", "force_steps", "force_values", "batches"};

enum { TXF_SERIES = 2 };

// NULL if the solver has no such series.
static inline txf_series *txf_series_part_of(const txf_solver *solver, int series) {
    return series == 0 ? txf_probes_series(solver->probes) : txf_forces_series(solver->forces);
}

// What the header holds, as JSON.
typedef struct txf_header {
    json_int_t steps;
    const char *storage, *precision, *solid_hash;
    json_int_t plume_time;
    int plume_begun;
    double released, left;
    json_int_t mean_samples, mean_from; // the second is -1 without means
    double average_from;
    json_int_t moments[TXF_SERIES];
    double probe_every, spin_up;
    json_int_t first_batch;
    int has_tracer;
    txf_frame frame;
    txf_circle surroundings;
    json_t *statistics, *traits, *steering; // the first is a list of names
} txf_header;

// The arguments of json_pack, with `at` as "header.", and of json_unpack, with "&header.".
// clang-format off
#define TXF_HEADER_MEMBERS(at) \
    "{sI ss ss ss sf s{sf s[iii] s[ff] s[ff] s[fff]} s{sI sb sf sf} s{sI sI sf sI} s{sI sf} s{sI} so sb so so}", \
    "steps", at steps, "storage", at storage, "precision", at precision, "solid_hash", at solid_hash, \
    "spin_up_s", at spin_up, \
    "domain", "cell_m", at frame.cell, "cells", at frame.cells[0], at frame.cells[1], at frame.cells[2], \
              "centre_m", at frame.centre[0], at frame.centre[1], "along", at frame.along[0], at frame.along[1], \
              "surroundings_m", at surroundings.centre[0], at surroundings.centre[1], at surroundings.radius, \
    "plume", "step", at plume_time, "begun", at plume_begun, "released", at released, "left", at left, \
    "means", "samples", at mean_samples, "from_step", at mean_from, "from_s", at average_from, \
             "first_batch", at first_batch, \
    "probes", "moments", at moments[0], "every_s", at probe_every, \
    "forces", "moments", at moments[1], "statistics", at statistics, \
    "tracer", at has_tracer, "traits", at traits, "steering", at steering
// clang-format on

// Brings a header of an earlier format up to the present one. A damaged one comes out incomplete.
void txf_header_migrate(json_t *header, int format);

typedef struct txf_lattice_part {
    txf_field *field;   // NULL if the solver has no such part, or it is no lattice
    txf_box whole, own; // the dataset's cells, and this rank's
} txf_lattice_part;

// The state includes the ghosts beyond slip and open faces, since those have a memory.
static inline txf_lattice_part txf_lattice_part_of(const txf_solver *solver, txf_part part) {
    txf_site all = solver->site;
    all.block = all.domain.box;
    if (part == TXF_PART_STATE)
        return (txf_lattice_part){solver->flow->state, txf_site_fluid_extent(&all),
                                  txf_site_fluid_extent(&solver->site)};
    const txf_means *means = solver->means && solver->means->samples ? solver->means : NULL;
    txf_field *field = NULL;
    if (part == TXF_PART_CONCENTRATION) field = txf_plume_concentration(solver->plume);
    if (part == TXF_PART_MEANS && means) field = means->field;
    if (part == TXF_PART_BATCHES && means && means->samples >= means->first_batch) field = means->batches;
    int record = (int)part - TXF_PART_RECORDS;
    if (record >= 0 && record < TXF_RECORDS && solver->records && (means || record != TXF_VARIANCE))
        field = solver->records->fields[record];
    return (txf_lattice_part){field, all.block, solver->site.block};
}
