// Turns the options of `render` into a view.
#pragma once

#include "core/view/view.h"
#include "tools/commands/options.h"

typedef struct txf_quantity {
    const char *name, *title;
    const char *unit;   // NULL for a concentration
    bool instantaneous; // in every snapshot, or else only in mean.vtkhdf
    bool logarithmic;   // and so drawn as a cloud
} txf_quantity;

// NULL is the concentration.
const txf_quantity *txf_quantity_named(const char *name, txf_error *error);

bool txf_view_from_options(txf_view *view, const txf_options *options, const txf_quantity *quantity,
                           bool mean, const txf_city *city, const txf_volume *volume, txf_error *error);
