// Reading a program's file.
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/arrays/read.h"
#include "core/base/spelling.h"
#include "core/program/read_instructions.h"

static float read_float(txf_reader *r, const txf_node *node) {
    return (float)txf_read_quantity(r, node, TXF_NUMBER, TXF_ANY_SIGN);
}

static txf_node *read_parameters(txf_reader *r, txf_node *root) {
    return txf_read_names(r, txf_node_find(root, "parameters"), TXF_MAX_PARAMETERS - 1);
}

static const txf_node *read_axes(txf_reader *r, txf_node *list) {
    const txf_node *first = txf_read_list(r, list);
    if (!first || txf_node_count(list) > 3)
        txf_node_fail(list, r->error, "expected the cells along one to three axes, as in [64, 64, 64]");
    for (const txf_node *entry = first; entry; entry = entry->next) txf_read_text(r, entry);
    return first;
}

// Without its key, the lattice has the size of the first field that has a file or cells of its own.
static void read_lattice(txf_reader *r, txf_program *program, txf_node *root) {
    txf_node *list = txf_node_find(root, "lattice");
    for (txf_program_field *f = program->fields;
         !list && !r->error->status && f < program->fields + program->field_count; f++) {
        txf_error cause = {0};
        list = txf_node_find(f->node, "cells");
        if (list || !f->file) continue;
        if (!txf_array_fit(&f->array, program->cells, &f->channels, &cause))
            txf_read_wrap_error(r, f->file, &cause);
        return;
    }
    const txf_node *entry = read_axes(r, list ? list : txf_read_required(r, root, "lattice"));
    for (int axis = 0; axis < 3; axis++, entry = entry ? entry->next : NULL)
        program->cells[axis] = entry ? txf_read_integer(r, entry, 1, TXF_MAX_SIDE) : 1;
}

static txf_border read_border(txf_reader *r, const txf_node *node) {
    const char *text = txf_read_text(r, node);
    if (text[0] && strchr("+-.0123456789", text[0]))
        return (txf_border){TXF_BORDER_VALUE, read_float(r, node)};
    const char *const *kinds = TXF_WORDS("periodic", "nearest", "a number");
    int kind = txf_word_index(text, kinds);
    if (kind < 0 || kind == TXF_BORDER_VALUE)
        txf_node_fail(node, r->error, "unknown face '%s'; %s", text, txf_word_advice(text, kinds).text);
    return (txf_border){kind == TXF_BORDER_NEAREST ? TXF_BORDER_NEAREST : TXF_BORDER_PERIODIC, 0};
}

static void read_boundaries(txf_reader *r, txf_node *node, txf_border faces[6]) {
    const char *const *keys = TXF_WORDS("x_min", "x_max", "y_min", "y_max", "z_min", "z_max", "x", "y", "z");
    bool by_face = node && node->kind == TXF_MAP && txf_read_map(r, node, keys);
    for (int face = 0; node && face < 6; face++) {
        const txf_node *given = by_face ? txf_node_find(node, keys[face]) : node;
        if (!given) given = txf_node_find(node, keys[6 + face / 2]);
        if (given) faces[face] = read_border(r, given);
    }
}

static void read_file(txf_reader *r, txf_node *map, txf_program_field *field) {
    txf_node *file = txf_read_required(r, txf_read_map(r, map, TXF_WORDS("file")), "file");
    const char *path = txf_read_short_path(r, file);
    txf_error cause = {0};
    field->file = file;
    if (!r->error->status && !txf_array_read(&field->array, path, r->pool, &cause))
        txf_read_wrap_error(r, file, &cause);
}

static void read_expressions(txf_reader *r, txf_node *node, txf_program_field *field) {
    bool each = node && node->kind == TXF_LIST;
    const txf_node *entry = each ? txf_read_tuple(r, node, field->channels) : node;
    for (int i = 0; entry && i < field->channels; i++, entry = each ? entry->next : entry) {
        txf_read_text(r, entry);
        field->initial[i] = entry;
    }
}

static void read_field(txf_reader *r, txf_node *node, txf_program_field *field) {
    *field = (txf_program_field){.node = node, .channels = 1, .ghost = 1};
    if (txf_node_is_null(node)) return;
    for (const txf_node *key = node->kind == TXF_MAP ? node->first : NULL; key; key = key->next)
        if (strpbrk(key->key, "()"))
            txf_node_fail(key, r->error, "within { } or [ ], put an expression with commas in quotes");
    txf_node *map = txf_read_map(r, node, TXF_WORDS("initial", "faces", "channels", "ghost", "cells")),
             *initial = txf_node_find(map, "initial");
    const txf_node *channels = txf_node_find(map, "channels");
    if (channels)
        field->channels = txf_read_integer(r, channels, 1, TXF_MAX_CHANNELS);
    else if (initial && initial->kind == TXF_LIST)
        field->channels = txf_min(txf_max(txf_node_count(initial), 1), TXF_MAX_CHANNELS);
    else if (initial && initial->kind == TXF_MAP)
        field->channels = 0; // the file's
    field->cells = txf_node_find(map, "cells");
    if (field->cells) read_axes(r, txf_node_find(map, "cells"));
    field->ghost = txf_read_integer(r, txf_read_optional(r, map, "ghost", "1"), 0, TXF_MAX_GHOST);
    read_boundaries(r, txf_node_find(map, "faces"), field->faces);
    (initial && initial->kind == TXF_MAP ? read_file : read_expressions)(r, initial, field);
}

static void read_output_list(txf_reader *r, txf_program *program, txf_node *list, txf_output_kind kind) {
    const char *names[TXF_MAX_FIELDS + 1] = {0};
    for (int i = 0; i < program->field_count; i++) {
        names[i] = program->fields[i].node->key;
        program->fields[i].outputs[kind] = txf_node_is(list, "all");
    }
    bool listed = !txf_node_is(list, "all") && !txf_node_is(list, "none");
    for (const txf_node *entry = listed ? txf_read_list(r, list) : NULL; entry; entry = entry->next)
        program->fields[txf_read_word(r, entry, names)].outputs[kind] = true;
}

// The field files have the lattice's size, so a field of another size is written as an array.
static void read_output(txf_reader *r, txf_program *program, txf_node *node) {
    if (!program->fields) return;
    const char *const *keys = TXF_WORDS("fields", "images", "arrays", "films", "every");
    txf_node *map = txf_read_map(r, node, keys);
    const txf_node *every = txf_node_find(map, "every");
    if (every) program->every = txf_read_integer(r, every, 1, INT_MAX);
    for (txf_output_kind kind = 0; kind < TXF_OUTPUT_KINDS; kind++) {
        txf_node *list = txf_node_find(map, keys[kind]);
        for (txf_program_field *f = program->fields; f < program->fields + program->field_count; f++)
            f->outputs[kind] = kind == TXF_AS_FIELD ||
                               (f->outputs[TXF_AS_FIELD] &&
                                (kind == TXF_AS_FILM ? every != NULL : kind == TXF_AS_ARRAY && f->cells));
        if (list) read_output_list(r, program, list, kind);
    }
}

static void read_sections(txf_reader *r, txf_program *program, txf_node *root) {
    if (txf_node_find(root, "domain"))
        txf_node_fail(root, r->error, "this is a case, which 'texelflow run' takes");
    if (txf_node_is_null(root))
        txf_node_fail(root, r->error, "the file is empty; 'texelflow example heat' prints one to start from");
    const txf_node *format = txf_node_find(root, "format");
    if (txf_read_integer(r, format, 1, 1000) > 1)
        txf_node_fail(format, r->error, "this texelflow reads format 1; use a newer one");
    if (!txf_read_map(r, root,
                      TXF_WORDS("lattice", "parameters", "fields", "kernels", "steps", "output", "format")))
        return;
    program->parameter_names[program->parameter_count++] = "step";
    for (const txf_node *entry = read_parameters(r, root); entry; entry = entry->next)
        program->values[txf_read_parameter(r, program, entry, entry->key)] =
            txf_read_quantity(r, entry, TXF_NUMBER, TXF_ANY_SIGN);
    txf_node *fields = txf_read_required(r, root, "fields"),
             *first = txf_read_names(r, fields, TXF_MAX_FIELDS);
    if (!first) txf_node_fail(fields, r->error, "expected at least one, as in {heat: {initial: 0}}");
    program->fields = txf_pool_allocate(r->pool, TXF_MAX_FIELDS, sizeof *program->fields, r->error);
    for (txf_node *entry = first; entry && program->fields; entry = entry->next)
        read_field(r, entry, &program->fields[program->field_count++]);
    read_lattice(r, program, root);
    program->instructions = txf_read_instructions(r, program, txf_read_required(r, root, "kernels"));
    program->steps = txf_read_integer(r, txf_read_optional(r, root, "steps", "1"), 0, INT_MAX);
    read_output(r, program, txf_node_find(root, "output"));
}

static txf_node *parse(txf_pool *pool, const char *path, txf_error *error) {
    size_t size = 0;
    char *text = txf_file_read(path, &size, error), *name = txf_pool_print(pool, error, "%s", path);
    txf_node *root = text && name ? txf_tree_parse(pool, name, text, size, error) : NULL;
    free(text);
    return root;
}

bool txf_file_is_program(const char *path) {
    txf_pool pool = {0};
    const txf_node *root = parse(&pool, path, &(txf_error){0});
    bool is = txf_node_find(root, "lattice") || txf_node_find(root, "kernels");
    txf_pool_free(&pool);
    return is;
}

// Applies --set. It may not add a parameter: a mistyped name would silently leave the intended one unchanged.
static void apply_settings(txf_pool *pool, txf_node *root, const char *const *settings, txf_error *error) {
    txf_reader r = {.pool = pool, .error = error};
    const char *names[TXF_MAX_PARAMETERS] = {0}, **name = names;
    for (const txf_node *entry = read_parameters(&r, root); entry; entry = entry->next) *name++ = entry->key;
    for (; *settings; settings++) txf_tree_set(pool, root, *settings, error);
    for (const txf_node *entry = read_parameters(&r, root); entry; entry = entry->next)
        if (txf_word_index(entry->key, names) < 0)
            txf_node_fail(entry, error, "the file has no such parameter; %s",
                          names[0] ? txf_word_advice(entry->key, names).text : "add it there");
}

txf_program *txf_program_load(const char *path, const char *const *settings, txf_error *error) {
    txf_program *program = txf_allocate(1, sizeof *program, error);
    if (!program) return NULL;
    if (txf_path_ends_in(path, TXF_WORDS("h", "c", "glsl", "cu")))
        txf_error_set(
            error, TXF_BAD_INPUT,
            "%s looks like a kernel; give the YAML file that names it, like that of 'texelflow example heat'",
            path);
    txf_pool *pool = &program->pool;
    txf_node *root = parse(pool, path, error);
    if (root) apply_settings(pool, root, settings, error);
    char *folder = txf_pool_print(pool, error, "%s", path);
    txf_reader r = {.pool = pool, .error = error, .folder = dirname(folder), .inputs = &program->inputs};
    if (root && txf_inputs_add(r.inputs, pool, root->file, error) && !error->status)
        read_sections(&r, program, root);
    if (!error->status) return program;
    txf_program_destroy(program);
    return NULL;
}

void txf_program_destroy(txf_program *program) {
    if (program) txf_pool_free(&program->pool);
    free(program);
}
