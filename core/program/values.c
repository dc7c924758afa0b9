// A field's values, as the library's caller writes, reads and reduces them.
#include <math.h>

#include "core/program/faults.h"
#include "core/program/reduce.h"

static txf_user_field *find_for_array(txf_lattice *lattice, const char *name, const float *values,
                                      size_t count, txf_error *error) {
    txf_user_field *field = txf_lattice_find(lattice, name, error);
    if (!field) return NULL;
    const txf_layout *layout = txf_user_field_layout(field);
    size_t needed = txf_box_cells(layout->box) * (size_t)layout->channels;
    if (values && count == needed) return field;
    if (!values) txf_error_set(error, TXF_BAD_INPUT, "the array for the field '%s' is NULL", name);
    txf_error_set(error, TXF_BAD_INPUT, "the field '%s' has %zu values on this rank, and the array %zu", name,
                  needed, count);
    return NULL;
}

bool txf_lattice_write(txf_lattice *lattice, const char *name, const float *values, size_t count,
                       txf_error *error) {
    txf_user_field *field = find_for_array(lattice, name, values, count, error);
    if (field && txf_field_write(field->now, txf_user_field_layout(field)->box, values, error))
        txf_user_field_changed(field);
    return txf_lattice_is_ok(lattice, error);
}

bool txf_lattice_read(txf_lattice *lattice, const char *name, float *values, size_t count, txf_error *error) {
    txf_user_field *field = find_for_array(lattice, name, values, count, error);
    if (field && txf_faults_read(lattice, error))
        txf_field_read(field->now, txf_user_field_layout(field)->box, values, error);
    return txf_lattice_is_ok(lattice, error);
}

bool txf_lattice_reduce(txf_lattice *lattice, const char *name, int channel, txf_totals *totals,
                        txf_error *error) {
    *totals = (txf_totals){NAN, NAN, NAN};
    txf_user_field *field = txf_lattice_find(lattice, name, error);
    if (!field) return false;
    if (channel < 0 || channel >= txf_user_field_layout(field)->channels)
        txf_error_set(error, TXF_BAD_INPUT, "the field '%s' has no channel %d", name, channel);
    return txf_faults_read(lattice, error) &&
           txf_user_field_reduce(lattice, field, channel, true, totals, error);
}
