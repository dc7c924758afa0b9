// Reductions. The device folds a field along y, so that the host has few values to read back.
#include <stdlib.h>

#include "core/kernels/common/host.h"
#include "core/program/lattice.h"

enum { SUM, LEAST, GREATEST, TOTALS };

// TOTALS floats for each cell of lattice->partial_totals. The caller frees them.
static float *fold(txf_lattice *lattice, txf_user_field *variable, int channel, txf_error *error) {
    txf_box block = lattice->block,
            runs = txf_box_slab(block, 1, 0, txf_divide_up(txf_box_size(block, 1), REDUCTION_SPAN));
    if (!lattice->partial_totals)
        txf_lattice_declare(lattice, &lattice->partial_totals,
                            (txf_declaration){"partial totals", .layout = {.box = runs, .channels = TOTALS}},
                            error);
    txf_kernel_options kernel = {"reduce", .no_alias = true, .parameter_bytes = sizeof(Reduction)};
    if (!variable->reduction)
        variable->reduction =
            txf_pass_create(&lattice->registry,
                            (txf_pass_options){kernel, {&variable->now}, &lattice->partial_totals}, error);
    Reduction range = {(float)channel, (float)block.lo[1], (float)block.hi[1]};
    return txf_pass_run(variable->reduction, runs, &range, error)
               ? txf_field_fetch(lattice->partial_totals, runs, error)
               : NULL;
}

bool txf_lattice_reduce(txf_lattice *lattice, const char *field, int channel, txf_totals *totals,
                        txf_error *error) {
    *totals = (txf_totals){NAN, NAN, NAN};
    txf_user_field *variable = txf_lattice_find(lattice, field, error);
    if (!variable) return false;
    if (channel < 0 || channel >= txf_user_field_layout(variable)->channels)
        txf_error_set(error, TXF_BAD_INPUT, "the field '%s' has no channel %d", field, channel);
    float *folded = error->status ? NULL : fold(lattice, variable, channel, error);
    double sum = 0, most[] = {-INFINITY, -INFINITY}; // of the values' negatives, and of the values
    size_t count = folded ? txf_box_cells(txf_field_layout(lattice->partial_totals)->box) : 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)folded[TOTALS * i + SUM];
        most[0] = fmax(most[0], -folded[TOTALS * i + LEAST]);
        most[1] = fmax(most[1], folded[TOTALS * i + GREATEST]);
    }
    free(folded);
    const txf_communicator *ranks = lattice->ranks;
    if (!ranks->reduce(ranks, TXF_SUM, &sum, 1, error) || !ranks->reduce(ranks, TXF_MAXIMUM, most, 2, error))
        return false;
    *totals = (txf_totals){sum, -most[0], most[1]};
    return true;
}
