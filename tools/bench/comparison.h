// What `compare` has measured, and the files that show it.
#pragma once

#include <stdio.h>

#include "core/device/choose.h"
#include "tools/bench/program_benchmark.h"
#include "tools/bench/provenance.h"
#include "tools/bench/transfer_benchmark.h"

enum { TXF_MAX_SIZES = 4 };

// One back end, storage and precision on one lattice. What was not measured is NaN.
typedef struct txf_entry {
    bool tried;
    txf_rate flow, copy;
    double share;
    txf_transfer_times transfer;
    double compile;                        // s
    double memory;                         // bytes a cell
    double difference, largest_difference; // from the baseline, as in txf_difference
    txf_timing timing;                     // with no steps if it was not timed
    txf_profile profile;
    txf_round_trip trip; // of a program
    double break_even;   // the steps from which its round trip is faster than the baseline's steps alone
    char note[512];      // why there is no speed
} txf_entry;

typedef struct txf_compared_backend {
    const char *backend;
    txf_adapter adapter;
    char absence[512];                      // why it was left out; empty if it ran
    txf_entry entries[2][2][TXF_MAX_SIZES]; // by storage, precision and size
} txf_compared_backend;

// A program has one storage and one precision: the first.
typedef enum txf_subject { TXF_OF_WAVE, TXF_OF_CASE, TXF_OF_PROGRAM } txf_subject;

typedef struct txf_comparison {
    const char *command;
    txf_subject subject;
    txf_provenance provenance;
    int size_count, backend_count;
    int cells[TXF_MAX_SIZES][3];
    txf_compared_backend backends[TXF_MAX_BACKENDS]; // the last is the baseline
} txf_comparison;

static inline const char *txf_comparison_storage(const txf_comparison *comparison, int storage) {
    return comparison->subject == TXF_OF_PROGRAM ? "fields" : txf_storage_names[storage];
}

typedef struct txf_row {
    int backend, storage, precision, size;
} txf_row;

// Visits the entries that were tried.
typedef void txf_entry_visit(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *entry);
void txf_comparison_visit(FILE *file, const txf_comparison *comparison, txf_entry_visit *visit);

// Those of the compiler of a back end's kernels.
const char *txf_comparison_flags(const txf_comparison *comparison, int backend);

// The names of the three tables and the page, and then NULL.
extern const char *const txf_comparison_files[];

bool txf_comparison_write_tables(const txf_comparison *comparison, const char *folder, txf_error *error);
bool txf_comparison_write_page(const txf_comparison *comparison, const char *path, txf_error *error);
