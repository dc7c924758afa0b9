// The lattice, its fields and its parameters.
#include "core/program/lattice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"

bool txf_lattice_check_size(const int cells[3], txf_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (cells[axis] < 1 || cells[axis] > TXF_MAX_SIDE)
            return txf_fail(error, TXF_BAD_INPUT, "a lattice has 1 to %d cells along %c, not %d",
                            TXF_MAX_SIDE, "xyz"[axis], cells[axis]);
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
    if (!lattice || !txf_device_check_thread(lattice->registry.device, &(txf_error){0})) return;
    txf_registry_clear(&lattice->registry);
    txf_team_free(lattice->ranks, &(txf_error){0});
    free(lattice->picture);
    free(lattice);
}

bool txf_lattice_is_ok(const txf_lattice *lattice, txf_error *error) {
    if (!lattice) return txf_fail(error, TXF_BAD_INPUT, "the lattice is NULL");
    return txf_device_check_thread(lattice->registry.device, error) &&
           (!error->status || lattice->ranks->agree(lattice->ranks, error));
}

static size_t describe(txf_box block, int first[3], int cells[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (first) first[axis] = block.lo[axis];
        if (cells) cells[axis] = txf_box_size(block, axis);
    }
    return txf_box_cells(block);
}

size_t txf_lattice_block(const txf_lattice *lattice, int first[3], int cells[3]) {
    return describe(lattice ? lattice->block : (txf_box){0}, first, cells);
}

bool txf_name_check(const char *name, txf_error *error) {
    size_t length = name ? strlen(name) : 0;
    return (length && length <= 32 && name[0] >= 'a' &&
            strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length && !strstr(name, "__") &&
            name[length - 1] != '_') ||
           txf_fail(error, TXF_BAD_INPUT,
                    "'%s' cannot be a name: use up to 32 small letters, digits and single underscores, and "
                    "begin with a letter",
                    name ? name : "");
}

// ---- Fields

static int index_of(const txf_lattice *lattice, const char *name) {
    int index = lattice && name ? lattice->field_count - 1 : -1;
    while (index >= 0 && strcmp(lattice->fields[index].name, name) != 0) index--;
    return index;
}

txf_user_field *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return NULL;
    int index = index_of(lattice, name);
    if (index >= 0) return &lattice->fields[index];
    const char *list[TXF_MAX_FIELDS + 1] = {0};
    for (int i = 0; i < lattice->field_count; i++) list[i] = lattice->fields[i].name;
    if (!name) name = "";
    txf_error_set(error, TXF_BAD_INPUT, "there is no field '%s'; %s", name, txf_word_advice(name, list).text);
    txf_lattice_is_ok(lattice, error);
    return NULL;
}

const char *txf_lattice_field_name(const txf_lattice *lattice, int number) {
    return lattice && number >= 0 && number < lattice->field_count ? lattice->fields[number].name : NULL;
}

int txf_lattice_field_block(const txf_lattice *lattice, const char *name, int first[3], int cells[3]) {
    int index = index_of(lattice, name);
    const txf_layout *layout = index < 0 ? &(txf_layout){0} : txf_user_field_layout(&lattice->fields[index]);
    describe(layout->box, first, cells);
    return layout->channels;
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

bool txf_user_field_add_spare(txf_lattice *lattice, txf_user_field *field, txf_error *error) {
    txf_declaration spec = {field->name, .layout = *txf_user_field_layout(field)};
    return field->spare || txf_lattice_declare(lattice, &field->spare, spec, error);
}

// A field of its own size is divided among the ranks as the lattice is, unless it is too small for that.
static const txf_communicator *ranks_for(const txf_lattice *lattice, txf_box box) {
    for (int axis = 0; axis < 3 && memcmp(&box, &lattice->box, sizeof box) != 0; axis++)
        if (lattice->ranks->is_split[axis] && box.hi[axis] < TXF_MAX_GHOST * lattice->ranks->blocks[axis])
            return &txf_single_rank;
    return lattice->ranks;
}

static bool set_boundaries(txf_user_field *field, const txf_border *faces, int ghost, txf_error *error) {
    txf_box box = field->domain.box, block = field->ranks->block(field->ranks, &field->domain);
    for (int axis = 0; axis < 3; axis++) {
        txf_border *pair = field->faces[axis];
        if (faces && box.hi[axis] > 1) memcpy(pair, faces + 2 * (size_t)axis, 2 * sizeof *pair);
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
        if (box.hi[axis] > 1 && txf_box_size(block, axis) < ghost)
            return txf_fail(error, TXF_BAD_INPUT,
                            "ghosts %d deep need as many cells along %c on every rank, and there are %d",
                            ghost, "xyz"[axis], txf_box_size(block, axis));
    }
    return true;
}

static bool allocate(txf_lattice *lattice, txf_user_field *field, int channels, int ghost, bool in_hash,
                     txf_error *error) {
    txf_layout layout = txf_halo_layout(field->ranks, &field->domain, ghost, channels);
    if (!ghost) memset(layout.wraps, 0, sizeof layout.wraps);
    layout.interleaved = !ghost && (channels == 2 || channels % 4 == 0); // others would need padding
    field->own = field->ranks == lattice->ranks || lattice->ranks->rank == 0 ? layout.box : (txf_box){0};
    txf_user_field_changed(field);
    txf_declaration spec = {field->name, .layout = layout, .in_hash = in_hash, .own = field->own,
                            .whole = field->domain.box};
    return txf_lattice_declare(lattice, &field->now, spec, error);
}

static bool add_field(txf_lattice *lattice, const char *name, const int cells[3], int channels, int ghost,
                      const txf_border *faces, txf_error *error) {
    if (!txf_name_check(name, error) || !txf_lattice_check_size(cells, error)) return false;
    if (txf_word_index(name, (const char *[]){"channels", "cells_x", "cells_y", "cells_z", NULL}) >= 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "a field cannot be called '%s': in capitals, that is a kernel's macro", name);
    if (index_of(lattice, name) >= 0)
        return txf_fail(error, TXF_BAD_INPUT, "there is already a field '%s'", name);
    if (lattice->field_count == TXF_MAX_FIELDS)
        return txf_fail(error, TXF_BAD_INPUT, "a lattice has at most %d fields", TXF_MAX_FIELDS);
    if (channels < 1 || channels > TXF_MAX_CHANNELS || ghost < 0 || ghost > TXF_MAX_GHOST)
        return txf_fail(error, TXF_BAD_INPUT, "a field has 1 to %d channels, and ghosts 0 to %d deep",
                        TXF_MAX_CHANNELS, TXF_MAX_GHOST);
    txf_box box = txf_box_of_size(cells[0], cells[1], cells[2]);
    txf_user_field *field = &lattice->fields[lattice->field_count];
    *field = (txf_user_field){txf_pool_print(&lattice->registry.pool, error, "%s", name),
                              ranks_for(lattice, box), .domain.box = box};
    if (!field->name || !set_boundaries(field, faces, ghost, error) ||
        !allocate(lattice, field, channels, ghost, true, error))
        return false;
    lattice->field_count++;
    return true;
}

bool txf_lattice_add_sized_field(txf_lattice *lattice, const char *name, const int cells[3], int channels,
                                 int ghost, const txf_border *faces, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return false;
    add_field(lattice, name, cells ? cells : lattice->box.hi, channels, ghost, faces, error);
    return lattice->ranks->agree(lattice->ranks, error);
}

bool txf_lattice_add_field(txf_lattice *lattice, const char *name, int channels, int ghost,
                           const txf_border *faces, txf_error *error) {
    return txf_lattice_add_sized_field(lattice, name, NULL, channels, ghost, faces, error);
}

txf_user_field *txf_user_field_whole(txf_lattice *lattice, txf_user_field *field, txf_error *error) {
    if (field->ranks->size == 1) return field;
    if (field->replication) return field->replica;
    const txf_layout *layout = txf_user_field_layout(field);
    txf_user_field *replica = field->replica =
        txf_pool_allocate(&lattice->registry.pool, 1, sizeof *replica, error);
    if (!replica) return NULL;
    *replica = (txf_user_field){field->name, &txf_single_rank, .domain = field->domain};
    memcpy(replica->faces, field->faces, sizeof field->faces);
    if (!allocate(lattice, replica, layout->channels, layout->ghost, false, error)) return NULL;
    field->replication = txf_box_copy_create(
        field->ranks, &lattice->registry, &(txf_domain){.box = field->domain.box},
        (txf_copy_end){&field->now, txf_region_of(layout->box)},
        (txf_copy_end){&replica->now, txf_region_of(field->domain.box)}, TXF_BULK_COPY, error);
    return field->replication ? replica : NULL;
}

// ---- Parameters

static bool set_parameter(txf_lattice *lattice, const char *name, float value, txf_error *error) {
    int i = name ? txf_word_index(name, lattice->parameter_names) : -1;
    if (i < 0) {
        if (!txf_name_check(name, error)) return false;
        i = lattice->parameter_count;
        if (i == TXF_MAX_PARAMETERS)
            return txf_fail(error, TXF_BAD_INPUT, "a lattice has at most %d parameters",
                            TXF_MAX_PARAMETERS - 1);
        lattice->parameter_names[i] = txf_pool_print(&lattice->registry.pool, error, "%s", name);
        if (!lattice->parameter_names[i]) return false;
        lattice->parameter_count++;
    }
    lattice->parameters[i] = value;
    lattice->unset &= ~((uint64_t)1 << i);
    return true;
}

bool txf_lattice_set_parameter(txf_lattice *lattice, const char *name, float value, txf_error *error) {
    if (txf_lattice_is_ok(lattice, error)) set_parameter(lattice, name, value, error);
    return txf_lattice_is_ok(lattice, error);
}

bool txf_lattice_get_parameter(txf_lattice *lattice, const char *name, double *value, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return false;
    if (!name) name = "";
    int i = txf_word_index(name, lattice->parameter_names);
    if (i < 0)
        txf_error_set(error, TXF_BAD_INPUT, "there is no parameter '%s'; %s", name,
                      txf_word_advice(name, lattice->parameter_names).text);
    *value = i < 0 || lattice->unset >> i & 1 ? (double)NAN : lattice->parameters[i];
    return txf_lattice_is_ok(lattice, error);
}
