// The lattice, its fields and its parameters.
#include "core/program/lattice.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/program/reserved_words.h"

bool txf_lattice_check_size(const int cells[3], txf_error *error) {
    enum { MAX_SIDE = 1 << 20 };
    for (int axis = 0; axis < 3; axis++)
        if (cells[axis] < 1 || cells[axis] > MAX_SIDE)
            return txf_fail(error, TXF_BAD_INPUT, "a lattice has 1 to %d cells along %c, not %d", MAX_SIDE,
                            "xyz"[axis], cells[axis]);
    return (double)cells[0] * cells[1] * cells[2] < 1e13 ||
           txf_fail(error, TXF_NO_DEVICE, "a lattice of %d x %d x %d fits in no machine", cells[0], cells[1],
                    cells[2]);
}

txf_lattice *txf_lattice_make(txf_device *device, const txf_communicator *ranks, const int cells[3],
                              txf_error *error) {
    txf_lattice *lattice = txf_allocate(1, sizeof *lattice, error);
    if (!lattice) return NULL;
    lattice->ranks = ranks;
    lattice->box = txf_box_of_size(cells[0], cells[1], cells[2]);
    lattice->registry = (txf_registry){.device = device, .domain = lattice->box};
    lattice->block = ranks->block(ranks, &(txf_domain){.box = lattice->box});
    lattice->parameter_names[lattice->parameter_count++] = "step";
    return lattice;
}

void txf_lattice_destroy(txf_lattice *lattice) {
    if (!lattice) return;
    txf_registry_clear(&lattice->registry);
    txf_team_free(lattice->ranks, &(txf_error){0});
    free(lattice);
}

bool txf_lattice_is_ok(const txf_lattice *lattice, txf_error *error) {
    if (!lattice) return txf_fail(error, TXF_BAD_INPUT, "the lattice is NULL");
    return !error->status || lattice->ranks->agree(lattice->ranks, error);
}

size_t txf_lattice_block(const txf_lattice *lattice, int first[3], int cells[3]) {
    txf_box block = lattice ? lattice->block : (txf_box){0};
    for (int axis = 0; axis < 3; axis++) {
        if (first) first[axis] = block.lo[axis];
        if (cells) cells[axis] = txf_box_size(block, axis);
    }
    return txf_box_cells(block);
}

// ---- Fields

txf_user_field *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return NULL;
    const char *list[TXF_MAX_FIELDS + 1] = {0};
    for (int i = 0; i < lattice->field_count; i++) list[i] = lattice->fields[i].name;
    if (!name) name = "";
    int index = txf_word_index(name, list);
    if (index >= 0) return &lattice->fields[index];
    txf_error_set(error, TXF_BAD_INPUT, "there is no field '%s'; %s", name, txf_word_advice(name, list).text);
    txf_lattice_is_ok(lattice, error);
    return NULL;
}

bool txf_lattice_declare(txf_lattice *lattice, txf_field **slot, txf_declaration spec, txf_error *error) {
    const txf_device *device = lattice->registry.device;
    double bytes = txf_layout_bytes(device, &spec.layout), usable = txf_device_usable_bytes(device);
    if (isfinite(bytes) && lattice->bytes + bytes > usable)
        return txf_fail(error, TXF_NO_DEVICE,
                        "with '%s' the fields need %.4g GB of %s, which has %.4g GB free; use a smaller "
                        "lattice, or more ranks",
                        spec.name, (lattice->bytes + bytes) / 1e9, txf_device_adapter(device)->name,
                        usable / 1e9);
    spec.zeroed = true;
    if (!txf_registry_add(&lattice->registry, slot, spec, error)) return false;
    lattice->bytes += bytes;
    return true;
}

static bool set_boundaries(const txf_lattice *lattice, txf_user_field *field, const txf_border *faces,
                           int ghost, txf_error *error) {
    field->domain.box = lattice->box;
    for (int axis = 0; axis < 3; axis++) {
        txf_border *pair = field->faces[axis];
        if (faces && lattice->box.hi[axis] > 1) memcpy(pair, faces + 2 * (size_t)axis, 2 * sizeof *pair);
        field->domain.periodic[axis] = pair[0].kind == TXF_BORDER_PERIODIC;
        for (const txf_border *b = pair; b < pair + 2; b++)
            if ((unsigned)b->kind > TXF_BORDER_VALUE || (b->kind == TXF_BORDER_VALUE && !isfinite(b->value)))
                return txf_fail(error, TXF_BAD_INPUT,
                                "a face along %c is of no known kind, or has a value that no float holds",
                                "xyz"[axis]);
        if (field->domain.periodic[axis] != (pair[1].kind == TXF_BORDER_PERIODIC))
            return txf_fail(error, TXF_BAD_INPUT,
                            "one face along %c is periodic, as a face is by default, and the other is not",
                            "xyz"[axis]);
        if (lattice->box.hi[axis] > 1 && txf_box_size(lattice->block, axis) < ghost)
            return txf_fail(error, TXF_BAD_INPUT,
                            "ghosts %d deep need as many cells along %c on every rank, and there are %d",
                            ghost, "xyz"[axis], txf_box_size(lattice->block, axis));
    }
    return true;
}

static bool add_field(txf_lattice *lattice, const char *name, int channels, int ghost,
                      const txf_border *faces, txf_error *error) {
    if (!txf_name_check(name, error)) return false;
    for (int i = 0; i < lattice->field_count; i++)
        if (strcmp(lattice->fields[i].name, name) == 0)
            return txf_fail(error, TXF_BAD_INPUT, "there is already a field '%s'", name);
    if (lattice->field_count == TXF_MAX_FIELDS)
        return txf_fail(error, TXF_BAD_INPUT, "a lattice has at most %d fields", TXF_MAX_FIELDS);
    if (channels < 1 || channels > TXF_MAX_CHANNELS || ghost < 0 || ghost > TXF_MAX_GHOST)
        return txf_fail(error, TXF_BAD_INPUT, "a field has 1 to %d channels, and ghosts 0 to %d deep",
                        TXF_MAX_CHANNELS, TXF_MAX_GHOST);
    txf_pool *pool = &lattice->registry.pool;
    char *macro = txf_pool_print(pool, error, "%s", name);
    txf_user_field field = {.name = txf_pool_print(pool, error, "%s", name), .macro = macro, .stale = true};
    if (!macro || !field.name || !set_boundaries(lattice, &field, faces, ghost, error)) return false;
    for (char *c = macro; *c; c++) *c = (char)toupper(*c);
    if (txf_word_is_reserved(macro))
        return txf_fail(
            error, TXF_BAD_INPUT,
            "kernels would call this field %s, which means something else there; give it another name",
            macro);
    txf_layout layout = txf_halo_layout(lattice->ranks, &field.domain, ghost, channels);
    if (!ghost) memset(layout.wraps, 0, sizeof layout.wraps);
    txf_user_field *added = &lattice->fields[lattice->field_count];
    *added = field;
    txf_declaration spec = {field.name, .layout = layout, .in_hash = true};
    if (!txf_lattice_declare(lattice, &added->now, spec, error)) return false;
    lattice->field_count++;
    return true;
}

bool txf_lattice_add_field(txf_lattice *lattice, const char *name, int channels, int ghost,
                           const txf_border *faces, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return false;
    add_field(lattice, name, channels, ghost, faces, error);
    return lattice->ranks->agree(lattice->ranks, error);
}

static txf_user_field *find_for_array(txf_lattice *lattice, const char *name, const float *values,
                                      size_t count, txf_error *error) {
    txf_user_field *field = txf_lattice_find(lattice, name, error);
    if (!field) return NULL;
    size_t needed = txf_box_cells(lattice->block) * (size_t)txf_user_field_layout(field)->channels;
    if (values && count == needed) return field;
    if (!values) txf_error_set(error, TXF_BAD_INPUT, "the array for the field '%s' is NULL", name);
    txf_error_set(error, TXF_BAD_INPUT, "the field '%s' has %zu values on this rank, and the array %zu", name,
                  needed, count);
    return NULL;
}

bool txf_lattice_write(txf_lattice *lattice, const char *name, const float *values, size_t count,
                       txf_error *error) {
    txf_user_field *field = find_for_array(lattice, name, values, count, error);
    if (field) field->stale = txf_field_write(field->now, lattice->block, values, error);
    return txf_lattice_is_ok(lattice, error);
}

bool txf_lattice_read(txf_lattice *lattice, const char *name, float *values, size_t count, txf_error *error) {
    txf_user_field *field = find_for_array(lattice, name, values, count, error);
    if (field) txf_field_read(field->now, lattice->block, values, error);
    return txf_lattice_is_ok(lattice, error);
}

// ---- Parameters

static bool set_parameter(txf_lattice *lattice, const char *name, float value, txf_error *error) {
    int i = 0;
    while (name && i < lattice->parameter_count && strcmp(lattice->parameter_names[i], name) != 0) i++;
    if (!name || i == lattice->parameter_count) {
        if (!txf_name_check(name, error)) return false;
        if (txf_word_is_reserved(name) || txf_word_problem(name))
            return txf_fail(error, TXF_BAD_INPUT,
                            "'%s' is a word of C, CUDA or GLSL; give the parameter another name", name);
        if (i == TXF_MAX_PARAMETERS)
            return txf_fail(error, TXF_BAD_INPUT, "a lattice has at most %d parameters",
                            TXF_MAX_PARAMETERS - 1);
        lattice->parameter_names[i] = txf_pool_print(&lattice->registry.pool, error, "%s", name);
        if (!lattice->parameter_names[i]) return false;
        lattice->parameter_count++;
    }
    lattice->parameters[i] = value;
    return true;
}

bool txf_lattice_set_parameter(txf_lattice *lattice, const char *name, float value, txf_error *error) {
    if (txf_lattice_is_ok(lattice, error)) set_parameter(lattice, name, value, error);
    return txf_lattice_is_ok(lattice, error);
}
