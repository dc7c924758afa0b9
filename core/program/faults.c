#include "core/program/faults.h"

#include <stdlib.h>

#include "core/program/reduce.h"

// Of all faults, the least in this order is reported.
enum { LAUNCH, Z, Y, X, DETAIL, KEYS };

typedef struct fault {
    double keys[KEYS];
} fault;

static const fault NONE = {{INFINITY}};

static void keep_first(fault *first, fault other) {
    int i = 0;
    while (i < DETAIL && other.keys[i] == first->keys[i]) i++;
    if (other.keys[i] < first->keys[i]) *first = other;
}

static fault first_of_all(const txf_lattice *lattice, fault own, txf_error *error) {
    fault *all = txf_ranks_all_gather(lattice->ranks, &own, sizeof own, error), first = NONE;
    for (int rank = 0; all && rank < lattice->ranks->size; rank++) keep_first(&first, all[rank]);
    free(all);
    return first;
}

// ---- Checks

static bool search(txf_lattice *lattice, const txf_user_kernel *kernel, txf_error *error) {
    enum { SPAN = 32 };
    txf_user_field *field = kernel->writes;
    Reduction spans;
    txf_declaration spec = {
        "faults", .layout = {txf_spans_of(field->own, SPAN, &spans), .channels = 4, .interleaved = true}};
    spans.checks = (float)kernel->translation.check_count;
    spans.launch = (float)lattice->unchecked_count;
    for (int i = 0; i < 2; i++)
        if (!field->faults[i]) txf_lattice_declare(lattice, &field->faults[i], spec, error);
    txf_pass_options options = {{"find_fault", .no_alias = true, .parameter_bytes = sizeof spans},
                                {&field->now, &field->faults[0]},
                                &field->faults[1]};
    if (!field->fault_search) field->fault_search = txf_pass_create(&lattice->registry, options, error);
    if (!txf_pass_run(field->fault_search, spec.layout.box, &spans, error)) return false;
    txf_swap_fields(&field->faults[0], &field->faults[1]);
    return field->may_have_faults = true;
}

// Most mistakes show at once, so a kernel's first launch is read without delay.
bool txf_faults_note(txf_lattice *lattice, const txf_user_kernel *kernel, txf_error *error) {
    if (!kernel->translation.check_count) return true;
    lattice->unchecked[lattice->unchecked_count++] = kernel;
    if (txf_box_cells(kernel->writes->own)) search(lattice, kernel, error);
    return (kernel->has_run && lattice->unchecked_count < TXF_MAX_UNCHECKED) ||
           txf_faults_read(lattice, error);
}

static void read_record(txf_user_field *field, fault *first, txf_error *error) {
    txf_box box = txf_field_layout(field->faults[0])->box;
    float *values = error->status ? NULL : txf_field_fetch(field->faults[0], box, error);
    if (!values) return;
    const float *span = values;
    TXF_EACH_CELL(cell, box) {
        if (span[0] > 0) keep_first(first, (fault){{span[0], cell[2], span[3], span[2], span[1]}});
        span += 4;
    }
    free(values);
    if (isfinite(first->keys[LAUNCH])) txf_field_fill(field->faults[0], 0, error);
    field->may_have_faults = false;
}

bool txf_faults_read(txf_lattice *lattice, txf_error *error) {
    if (!lattice->unchecked_count) return txf_lattice_is_ok(lattice, error);
    lattice->unchecked_count = 0;
    fault first = NONE;
    for (txf_user_field *field = lattice->fields; field < lattice->fields + lattice->field_count; field++)
        if (field->may_have_faults) read_record(field, &first, error);
    first = first_of_all(lattice, first, error);
    const double *key = first.keys;
    if (isfinite(key[LAUNCH])) {
        const txf_user_kernel *kernel = lattice->unchecked[(int)key[LAUNCH] - 1];
        const txf_check *check = &kernel->translation.checks[(int)key[DETAIL] - 1];
        txf_error_set(error, TXF_DIVERGED, "%s:%d: %s, at the cell (%.0f, %.0f, %.0f) of the field '%s'",
                      kernel->path, check->line, check->message, key[X], key[Y], key[Z],
                      kernel->writes->name);
    }
    return txf_lattice_is_ok(lattice, error);
}

// ---- Values that are not finite. DETAIL is twice the channel, and one more for an infinity.

static fault first_non_finite(const txf_user_field *field, txf_error *error) {
    int channels = txf_user_field_layout(field)->channels;
    fault first = NONE;
    TXF_EACH_SLAB(slab, field->own) {
        float *values = isinf(first.keys[LAUNCH]) ? txf_field_fetch(field->now, slab, error) : NULL;
        if (!values) break;
        const float *value = values;
        TXF_EACH_CELL(cell, slab) {
            for (int i = 0; i < channels; i++, value++)
                if (!isfinite(*value))
                    keep_first(&first, (fault){{0, cell[2], cell[1], cell[0], 2 * i + !isnan(*value)}});
        }
        free(values);
    }
    return first;
}

bool txf_find_non_finite(txf_lattice *lattice, txf_user_field *field, const txf_user_kernel *kernel,
                         txf_error *finding, txf_error *error) {
    txf_totals totals = {0};
    for (int i = 0; i < txf_user_field_layout(field)->channels && isfinite(totals.sum); i++)
        if (!txf_faults_read(lattice, error) ||
            !txf_user_field_reduce(lattice, field, i, false, &totals, error))
            return false;
    if (isfinite(totals.sum)) return false;
    fault first = first_of_all(lattice, first_non_finite(field, error), error);
    int detail = (int)first.keys[DETAIL];
    const char *cause = !kernel ? ""
                        : detail % 2
                            ? ". An infinity comes from a division by zero, or from a scheme that is unstable"
                            : ". A NaN comes from a channel that is not stored, a load_at outside its field, "
                              "0 / 0, or a root or logarithm of a negative number";
    *finding = (txf_error){0};
    txf_error_set(finding, TXF_DIVERGED,
                  "%s%schannel %d of the field '%s' is not finite at the cell (%.0f, %.0f, %.0f)%s",
                  kernel ? kernel->path : "", kernel ? ": after this kernel, " : "", detail / 2, field->name,
                  first.keys[X], first.keys[Y], first.keys[Z], cause);
    return !error->status;
}
