#include "core/program/build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/program/kernels.h"

// Prefixes an error with the node's file and line.
static bool fail_at(const txf_node *node, const txf_error *cause, txf_error *error) {
    return txf_fail(error, cause->status, "%s: %s", txf_node_place(node).text, cause->message);
}

static txf_text text_of(const txf_node *node) {
    return (txf_text){node->file, txf_max(node->line, 1), node->text, strlen(node->text)};
}

static bool parse(txf_lattice *lattice, const txf_node *node, bool is_condition, txf_formula *formula,
                  txf_error *error) {
    txf_environment environment = txf_lattice_environment(lattice, NULL);
    txf_text text = text_of(node);
    return txf_formula_parse(&lattice->registry.pool, &environment, &text, is_condition, formula, error);
}

// ---- Fields

enum { MAX_IMAGE_SIDE = 1000000 }; // libpng's limit

static bool size_of(txf_lattice *lattice, const txf_program_field *f, int cells[3], txf_error *error) {
    memcpy(cells, f->cells ? (int[]){1, 1, 1} : lattice->box.hi, 3 * sizeof *cells);
    for (const txf_node *entry = f->cells ? f->cells->first : NULL; entry; entry = entry->next) {
        txf_formula formula;
        if (!parse(lattice, entry, false, &formula, error)) return false;
        double value = txf_formula_value(&formula, lattice->parameters);
        if (!(value >= 1 && value <= TXF_MAX_SIDE && value == floor(value)))
            return txf_node_fail(entry, error, "must be a whole number from 1 to %d, and is %g", TXF_MAX_SIDE,
                                 value);
        *cells++ = (int)value;
    }
    return true;
}

static bool add_field(txf_lattice *lattice, txf_program_field *f, txf_error *error) {
    int cells[3];
    txf_error cause = {0};
    if (!size_of(lattice, f, cells, error)) return false;
    if (f->outputs[TXF_AS_IMAGE] && txf_max(cells[0], cells[1]) > MAX_IMAGE_SIDE)
        return txf_node_fail(f->node, error,
                             "an image has at most %d pixels along a side; list this field under `arrays`",
                             MAX_IMAGE_SIDE);
    if (f->file && !txf_array_fit(&f->array, cells, &f->channels, &cause))
        return fail_at(f->file, &cause, error);
    if (!txf_lattice_add_sized_field(lattice, f->node->key, cells, f->channels, f->ghost, f->faces, &cause))
        return fail_at(f->node, &cause, error);
    if (f->outputs[TXF_AS_IMAGE] && f->channels > 4)
        return txf_node_fail(
            f->node, error, "has %d channels, and an image at most 4; list it in output.arrays", f->channels);
    bool has_lattice_size = memcmp(cells, lattice->box.hi, sizeof cells) == 0;
    txf_registry_find(&lattice->registry, f->node->key)->in_output =
        f->outputs[TXF_AS_FIELD] && has_lattice_size;
    return true;
}

static bool add_initialiser(txf_lattice *lattice, txf_program_field *f, txf_user_field *field,
                            txf_error *error) {
    txf_text expressions[TXF_MAX_CHANNELS];
    for (int i = 0; i < f->channels; i++) expressions[i] = text_of(f->initial[i]);
    f->initialiser = txf_lattice_compile_expressions(lattice, expressions, field, error);
    return f->initialiser >= 0;
}

// ---- Instructions

static txf_user_field *field_at(txf_lattice *lattice, const txf_node *node, txf_error *error) {
    txf_error cause = {0};
    txf_user_field *field = error->status ? NULL : txf_lattice_find(lattice, node->text, &cause);
    if (cause.status) fail_at(node, &cause, error);
    return field;
}

static void add_kernel(txf_lattice *lattice, txf_instruction *i, txf_error *error) {
    txf_alias aliases[TXF_MAX_INPUTS + 1] = {0}, *alias = aliases;
    for (const txf_node *entry = i->reads; entry; entry = entry->next)
        *alias++ = (txf_alias){entry->key, field_at(lattice, entry, error)};
    if (!error->status) i->kernel = txf_lattice_compile(lattice, i->path, NULL, aliases, i->target, error);
}

static bool add_instructions(txf_lattice *lattice, txf_instruction *i, txf_error *error) {
    for (; i && !error->status; i = i->next) {
        i->target = i->field ? field_at(lattice, i->field, error) : NULL;
        if (i->value) parse(lattice, i->value, false, &i->value_formula, error);
        if (i->until) parse(lattice, i->until, true, &i->until_formula, error);
        if (i->target && i->channel >= txf_user_field_layout(i->target)->channels)
            txf_node_fail(i->field, error,
                          "the field '%s' has no channel %d: it has %d, and they count from 0",
                          i->target->name, i->channel, txf_user_field_layout(i->target)->channels);
        if (i->kind == TXF_RUN_KERNEL) add_kernel(lattice, i, error);
        add_instructions(lattice, i->body, error);
    }
    return !error->status;
}

bool txf_program_build(txf_program *program, txf_lattice *lattice, txf_error *error) {
    txf_error cause = {0};
    program->lattice = lattice;
    for (int i = 1; i < program->parameter_count; i++)
        if (!txf_lattice_set_parameter(lattice, program->parameter_names[i], 0, &cause))
            return fail_at(program->parameter_nodes[i], &cause, error);
    memcpy(lattice->parameters, program->values, sizeof program->values);
    for (int i = 0; i < program->field_count; i++)
        if (!add_field(lattice, &program->fields[i], error)) return false;
    if (!add_instructions(lattice, program->instructions, error)) return false;
    for (int i = 0; i < program->field_count; i++)
        if (program->fields[i].initial[0] &&
            !add_initialiser(lattice, &program->fields[i], &lattice->fields[i], error))
            return false;
    return true;
}

// ---- Initial values

static void upload(const txf_array *array, txf_user_field *field, txf_error *error) {
    const txf_layout *layout = txf_user_field_layout(field);
    TXF_EACH_SLAB(slab, layout->box) {
        float *values =
            error->status ? NULL : txf_array_part(array, field->domain.box, slab, layout->channels, error);
        if (values) txf_field_write(field->now, slab, values, error);
        free(values);
    }
}

bool txf_program_reset(txf_program *program, txf_error *error) {
    txf_lattice *lattice = program->lattice;
    memcpy(lattice->parameters, program->values, sizeof program->values);
    program->step = program->finite_at = 0;
    program->traffic = 0;
    for (int i = 0; i < program->field_count && !error->status; i++) {
        const txf_program_field *f = &program->fields[i];
        if (f->initial[0])
            txf_lattice_run(lattice, f->initialiser, error);
        else if (f->file)
            upload(&f->array, &lattice->fields[i], error);
        else
            txf_field_fill(lattice->fields[i].now, 0, error);
        txf_user_field_changed(&lattice->fields[i]);
    }
    return lattice->ranks->agree(lattice->ranks, error);
}
