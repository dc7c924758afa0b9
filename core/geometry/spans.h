// A set of cells, run-length encoded by column. It takes memory by area, not by volume.
#pragma once

#include <stdint.h>

#include "core/base/box.h"
#include "core/base/error.h"

// The cells with lo <= z < hi.
typedef struct txf_span {
    int lo, hi;
} txf_span;

// The spans of a column, from the lowest. No two touch.
typedef struct txf_span_column {
    const txf_span *first, *end;
} txf_span_column;

// Start from {0}.
typedef struct txf_spans {
    txf_box box;      // the bounds of those that are merged
    uint32_t *starts; // of each column of the box among the spans, and then their number
    txf_span *spans;
    struct txf_loose_span *loose;
    size_t loose_count, loose_capacity;
    bool overflowed;
} txf_spans;

// The span may overlap others, or be empty. It counts once the set is merged, which also tells of any
// failure here.
void txf_spans_add(txf_spans *set, int x, int y, int lo, int hi);
void txf_spans_add_all(txf_spans *set, const txf_spans *others);
bool txf_spans_merge(txf_spans *set, txf_error *error);

// Of sets that are merged.
bool txf_spans_subtract(txf_spans *set, const txf_spans *others, txf_error *error);

void txf_spans_free(txf_spans *set);

txf_span_column txf_spans_at(const txf_spans *set, int x, int y);

// Whether any cell of the box is in the set.
bool txf_spans_meet(const txf_spans *set, txf_box box);

double txf_spans_cells(const txf_spans *set);

// The cells whose neighbour before them along x is not in the set.
double txf_spans_windward(const txf_spans *set);
double txf_spans_windward_at(const txf_spans *set, const int column[2]);

// Writes 1 for each of the box's cells that is in the set, and leaves the others.
void txf_spans_paint(const txf_spans *set, txf_box box, uint8_t *cells);
