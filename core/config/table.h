// The wanted columns of a CSV file, as spreadsheets save it: with commas, semicolons or tabs, decimal points
// or commas, a byte-order mark, empty rows, and any lines above the header.
#pragma once

#include "core/base/units.h"
#include "core/config/tree.h"

typedef struct txf_column {
    const char *key;
    // The headers that mean it. They match in any letter case and punctuation, and may go on with a unit of
    // the column's dimension: "z" matches "Z (ft)".
    const char *headers[10];
    bool required, numeric;
    txf_dimension dimension;
} txf_column;

enum { TXF_MAX_COLUMNS = 8 };

// A list with a map for each row, from the columns' keys to their cells. Empty cells are left out, decimal
// commas become points, and numbers get their header's unit. The list's own text names the columns that were
// not wanted. `columns` ends with a NULL key.
txf_node *txf_table_read(txf_pool *pool, const char *path, const txf_column *columns, txf_error *error);

// The same from text, which is followed by a NUL.
txf_node *txf_table_parse(txf_pool *pool, const char *path, const char *text, size_t size,
                          const txf_column *columns, txf_error *error);
