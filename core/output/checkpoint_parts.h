// The parts of a checkpoint, as its writer and its reader both know them.
#pragma once

#include "core/output/checkpoint.h"
#include "core/scene/steering.h"
#include "core/scene/traits.h"

enum { TXF_CHECKPOINT_FORMAT = 1 };

// Each is a dataset, and has an entry in the dataset "checksums". Those before the header are lattices, and
// each series after it has its steps and then its values.
typedef enum txf_part {
    TXF_PART_STATE,
    TXF_PART_CONCENTRATION,
    TXF_PART_MEANS,
    TXF_PART_RECORDS,
    TXF_PART_HEADER = TXF_PART_RECORDS + TXF_RECORDS,
    TXF_PART_SERIES,
    TXF_PARTS = TXF_PART_SERIES + 4
} txf_part;

static const char *const TXF_PART_NAMES[TXF_PARTS] = {
    "state",   "concentration", "means",       "variance",     "peak",        "dosage",
    "arrival", "header",        "probe_steps", "probe_values", "force_steps", "force_values"};

enum { TXF_SERIES = 2 };

// NULL if the solver has no such series.
static inline txf_series *txf_series_part_of(const txf_solver *solver, int series) {
    return series == 0 ? txf_probes_series(solver->probes) : txf_forces_series(solver->forces);
}

// What the header holds, as JSON.
typedef struct txf_header {
    json_int_t steps;
    const char *storage, *precision;
    json_int_t plume_time;
    int plume_begun;
    double released, left;
    json_int_t mean_samples, mean_from; // the second is -1 without means
    double average_from;
    json_int_t moments[TXF_SERIES];
    int records; // a bit for each txf_record that is kept
    double probe_every;
    int has_tracer;
    json_t *traits, *steering;
} txf_header;

// The arguments of json_pack, with `at` as "header.", and of json_unpack, with "&header.".
// clang-format off
#define TXF_HEADER_MEMBERS(at) \
    "{sI ss ss s{sI sb sf sf} s{sI sI sf} s{sI sf} s{sI} si sb so so}", \
    "steps", at steps, "storage", at storage, "precision", at precision, \
    "plume", "step", at plume_time, "begun", at plume_begun, "released", at released, "left", at left, \
    "means", "samples", at mean_samples, "from_step", at mean_from, "from_s", at average_from, \
    "probes", "moments", at moments[0], "every_s", at probe_every, \
    "forces", "moments", at moments[1], "records", at records, \
    "tracer", at has_tracer, "traits", at traits, "steering", at steering
// clang-format on

typedef struct txf_lattice_part {
    txf_field *field;   // NULL if the solver has no such part
    txf_box whole, own; // the dataset's cells, and this rank's
} txf_lattice_part;

// The state includes the ghosts beyond slip and open faces, since those have a memory.
static inline txf_lattice_part txf_lattice_part_of(const txf_solver *solver, txf_part part) {
    txf_site all = solver->site;
    all.block = all.domain.box;
    if (part == TXF_PART_STATE)
        return (txf_lattice_part){solver->flow->state, txf_site_fluid_extent(&all),
                                  txf_site_fluid_extent(&solver->site)};
    txf_field *field = part == TXF_PART_CONCENTRATION ? txf_plume_concentration(solver->plume)
                       : part == TXF_PART_MEANS       ? (solver->means ? solver->means->field : NULL)
                       : solver->records              ? solver->records->fields[part - TXF_PART_RECORDS]
                                                      : NULL;
    bool unsampled = (part == TXF_PART_MEANS || part == TXF_PART_RECORDS + TXF_VARIANCE) && solver->means &&
                     !solver->means->samples;
    return (txf_lattice_part){unsampled ? NULL : field, all.block, solver->site.block};
}
