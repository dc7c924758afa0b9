// The device reduces spans of cells first, so that the readback is small: see core/kernels/common/reduce.h.
#include "core/program/reduce.h"

#include <stdlib.h>

// A span is as long as a loop may be on any GPU.
enum { SPAN = 255, CHANNELS = 4, DIGITS = 16, DIGIT_BITS = 16, LEAST_EXPONENT = -126 };
enum { MINIMUM, MAXIMUM, FINITE };

txf_box txf_spans_of(txf_box box, int cells, Reduction *spans) {
    int height = txf_min(txf_box_size(box, 1), cells), rows = txf_divide_up(txf_box_size(box, 1), height),
        columns = txf_divide_up(txf_box_size(box, 0), cells / height);
    *spans = (Reduction){(float)box.lo[0], (float)box.hi[0], (float)box.lo[1],       (float)box.hi[1],
                         (float)columns,   (float)rows,      .height = (float)height};
    return (txf_box){{0, 0, box.lo[2]}, {columns, rows, box.hi[2]}};
}

typedef struct partial_result {
    double max[2], finite; // of -value and of value; and a number that is finite if all are
    int64_t digits[DIGITS];
} partial_result;

static void add_row(partial_result *result, int part, const float *values, int columns) {
    for (const float *span = values; span < values + (size_t)columns * CHANNELS; span += CHANNELS) {
        for (int i = 0; part && i < CHANNELS; i++)
            if (fabsf(span[i]) < 0x1p24F) result->digits[CHANNELS * (part - 1) + i] += (int64_t)span[i];
        if (part) continue;
        result->max[0] = fmax(result->max[0], -span[MINIMUM]);
        result->max[1] = fmax(result->max[1], span[MAXIMUM]);
        result->finite += (double)span[FINITE];
    }
}

static void reduce_own(txf_lattice *lattice, txf_user_field *field, int channel, bool with_sum,
                       partial_result *result, txf_error *error) {
    Reduction spans;
    txf_box extremes = txf_spans_of(field->own, SPAN, &spans),
            all = txf_box_slab(extremes, 1, 0, (1 + DIGITS / CHANNELS) * extremes.hi[1]),
            box = with_sum ? all : extremes;
    spans.channel = (float)channel;
    txf_declaration declaration = {"partial totals",
                                   .layout = {all, .channels = CHANNELS, .interleaved = true}};
    if (!field->partial_totals) txf_lattice_declare(lattice, &field->partial_totals, declaration, error);
    txf_pass_options options = {
        {"reduce", .no_alias = true, .parameter_bytes = sizeof spans}, {&field->now}, &field->partial_totals};
    if (!field->reduction) field->reduction = txf_pass_create(&lattice->registry, options, error);
    float *values = txf_pass_run(field->reduction, box, &spans, error)
                        ? txf_field_fetch(field->partial_totals, box, error)
                        : NULL;
    txf_box rows = txf_box_slab(box, 0, 0, values != NULL);
    TXF_EACH_CELL(row, rows)
    add_row(result, row[1] / extremes.hi[1], values + CHANNELS * txf_box_index(box, row), box.hi[0]);
    free(values);
}

// The carries come first, so that large digits of opposite signs cancel exactly.
static double value_of(const int64_t digits[DIGITS]) {
    const int64_t base = 1 << DIGIT_BITS;
    long double sum = 0;
    int64_t carry = 0;
    for (int i = 0; i < DIGITS || carry; i++) {
        int64_t total = carry + (i < DIGITS ? digits[i] : 0);
        carry = (total + (total < 0 ? -base : base) / 2) / base;
        sum += ldexpl((long double)(total - carry * base), LEAST_EXPONENT + DIGIT_BITS * i);
    }
    return (double)sum;
}

bool txf_user_field_reduce(txf_lattice *lattice, txf_user_field *field, int channel, bool with_sum,
                           txf_totals *totals, txf_error *error) {
    partial_result result = {.max = {-INFINITY, -INFINITY}};
    if (!error->status && txf_box_cells(field->own))
        reduce_own(lattice, field, channel, with_sum, &result, error);
    const txf_communicator *ranks = lattice->ranks;
    if (!ranks->reduce(ranks, TXF_SUM, &result.finite, 1, error) ||
        !ranks->reduce(ranks, TXF_MAXIMUM, result.max, 2, error) ||
        (with_sum && !ranks->reduce(ranks, TXF_INTEGER_SUM, result.digits, DIGITS, error)))
        return false;
    *totals = (txf_totals){isfinite(result.finite) ? value_of(result.digits) : result.finite,
                           0 - result.max[0], result.max[1] + 0};
    return true;
}
