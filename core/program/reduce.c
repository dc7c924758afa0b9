// Reductions: sum, minimum and maximum. The device reduces along y first, so that the readback is small.
#include <stdlib.h>

#include "core/kernels/common/host.h"
#include "core/program/lattice.h"

enum { SUM, MINIMUM, MAXIMUM, TOTALS };

// TOTALS floats for each cell of lattice->partial_totals. The caller frees them.
static float *reduce_on_device(txf_lattice *lattice, txf_user_field *field, int channel, txf_error *error) {
    txf_box block = lattice->block,
            runs = txf_box_slab(block, 1, 0, txf_divide_up(txf_box_size(block, 1), REDUCTION_SPAN));
    txf_field **partial = &lattice->partial_totals;
    txf_declaration declaration = {"partial totals", .layout = {.box = runs, .channels = TOTALS}};
    if (!*partial) txf_lattice_declare(lattice, partial, declaration, error);
    txf_kernel_options kernel = {"reduce", .no_alias = true, .parameter_bytes = sizeof(Reduction)};
    txf_pass_options options = {kernel, {&field->now}, partial};
    if (!field->reduction) field->reduction = txf_pass_create(&lattice->registry, options, error);
    Reduction rows = {(float)channel, (float)block.lo[1], (float)block.hi[1]};
    return txf_pass_run(field->reduction, runs, &rows, error) ? txf_field_fetch(*partial, runs, error) : NULL;
}

bool txf_lattice_reduce(txf_lattice *lattice, const char *name, int channel, txf_totals *totals,
                        txf_error *error) {
    *totals = (txf_totals){NAN, NAN, NAN};
    txf_user_field *field = txf_lattice_find(lattice, name, error);
    if (!field) return false;
    if (channel < 0 || channel >= txf_user_field_layout(field)->channels)
        txf_error_set(error, TXF_BAD_INPUT, "the field '%s' has no channel %d", name, channel);
    float *partial = error->status ? NULL : reduce_on_device(lattice, field, channel, error);
    double sum = 0, max[] = {-INFINITY, -INFINITY}; // of -value and of value
    size_t count = partial ? txf_box_cells(txf_field_layout(lattice->partial_totals)->box) : 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)partial[TOTALS * i + SUM];
        max[0] = fmax(max[0], -partial[TOTALS * i + MINIMUM]);
        max[1] = fmax(max[1], partial[TOTALS * i + MAXIMUM]);
    }
    free(partial);
    const txf_communicator *ranks = lattice->ranks;
    if (!ranks->reduce(ranks, TXF_SUM, &sum, 1, error) || !ranks->reduce(ranks, TXF_MAXIMUM, max, 2, error))
        return false;
    *totals = (txf_totals){sum, -max[0], max[1]};
    return true;
}
