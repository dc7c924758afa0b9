// A house of a few cells can have its volume in many ways. This picks one that also has its frontal area.
#pragma once

#include <stdbool.h>

enum { TXF_MAX_SMALL_BODY = 256 }; // cells that it touches

typedef struct txf_touched_cell {
    double fill; // the share that the body truly has of it
    int cell[3];
    bool solid;
} txf_touched_cell;

// Moves the solid cells among those given, so that they lie in about `rows` rows along the wind. Returns how
// many rows they then have.
int txf_arrange_in_rows(txf_touched_cell *cells, int count, int rows);
