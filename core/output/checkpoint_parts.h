// The parts of a checkpoint, as its writer and its reader both know them.
#pragma once

#include "core/output/checkpoint.h"
#include "core/scene/traits.h"

enum { TXF_CHECKPOINT_FORMAT = 1 };

// Each is a dataset, and has an entry in the dataset "checksums". The first three are lattices.
typedef enum txf_part {
    TXF_PART_STATE,
    TXF_PART_CONCENTRATION,
    TXF_PART_MEANS,
    TXF_PART_HEADER,
    TXF_PART_PROBE_STEPS,
    TXF_PART_PROBE_VALUES,
    TXF_PARTS
} txf_part;

static const char *const TXF_PART_NAMES[] = {"state",  "concentration", "means",
                                             "header", "probe_steps",   "probe_values"};

// What the header holds, as JSON.
typedef struct txf_header {
    json_int_t steps;
    const char *storage, *precision;
    json_int_t plume_time;
    int plume_begun;
    double released, left;
    json_int_t mean_samples, mean_from; // the second is -1 without means
    double average_from;
    json_int_t probe_moments;
    double probe_every;
    json_t *traits;
} txf_header;

// The arguments of json_pack, with `at` as "header.", and of json_unpack, with "&header.".
// clang-format off
#define TXF_HEADER_MEMBERS(at) \
    "{sI ss ss s{sI sb sf sf} s{sI sI sf} s{sI sf} so}", \
    "steps", at steps, "storage", at storage, "precision", at precision, \
    "plume", "step", at plume_time, "begun", at plume_begun, "released", at released, "left", at left, \
    "means", "samples", at mean_samples, "from_step", at mean_from, "from_s", at average_from, \
    "probes", "moments", at probe_moments, "every_s", at probe_every, \
    "traits", at traits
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
    txf_field *means = solver->means && solver->means->samples ? solver->means->field : NULL;
    return (txf_lattice_part){part == TXF_PART_MEANS ? means : txf_plume_concentration(solver->plume),
                              all.block, solver->site.block};
}
