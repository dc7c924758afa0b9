// User kernels: compiling and running them.
#include "core/program/kernels.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/program/faults.h"
#include "core/program/halo.h"

txf_environment txf_lattice_environment(const txf_lattice *lattice, const txf_user_field *field) {
    txf_environment e = {.channels = field ? txf_user_field_layout(field)->channels : 0,
                         .parameter_count = lattice->parameter_count,
                         .adds_parameters = lattice->adds_parameters,
                         .driver_turns = txf_device_max_turns(lattice->registry.device),
                         .driver_trips = txf_device_max_trips(lattice->registry.device)};
    memcpy(e.cells, field ? field->domain.box.hi : lattice->box.hi, sizeof e.cells);
    memcpy(e.parameters, lattice->parameter_names, sizeof e.parameters);
    return e;
}

static txf_field_info info_of(txf_lattice *lattice, const char *name, const txf_user_field *field,
                              txf_error *error) {
    char *capitals = txf_pool_print(&lattice->registry.pool, error, "%s", name);
    for (char *c = capitals; c && *c; c++) *c = (char)toupper(*c);
    const int *n = field->domain.box.hi;
    const txf_layout *layout = txf_user_field_layout(field);
    return (txf_field_info){
        capitals, (int)(field - lattice->fields), {n[0], n[1], n[2]}, layout->channels, layout->ghost};
}

// ---- Compiling

static bool bind_inputs(txf_lattice *lattice, txf_user_kernel *kernel, txf_pass_options *options,
                        txf_error *error) {
    enum { MAX_TEXTURES = 16 }; // the texture units that OpenGL guarantees
    const txf_translation *t = &kernel->translation;
    for (int i = 0, textures = 0; i < t->input_count; i++) {
        txf_user_field *field = kernel->reads[i] = &lattice->fields[t->inputs[i]];
        textures += txf_divide_up(txf_user_field_layout(field)->channels, 4);
        if (textures > MAX_TEXTURES)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s reads too much: its fields' channels may fill %d textures of four",
                            kernel->path, MAX_TEXTURES);
        if (t->gathers[i]) field = txf_user_field_whole(lattice, field, error);
        if (!field) return false;
        if (t->gathers[i] && txf_field_is_paged(field->now))
            return txf_fail(
                error, TXF_NO_DEVICE,
                "%s reads '%s' with load_at, so all of it must fit in one texture. The device has %s",
                kernel->path, field->name, txf_device_limits(lattice->registry.device));
        options->inputs[i] = &field->now;
        kernel->swaps |= field == kernel->writes;
    }
    options->output = kernel->swaps ? &kernel->writes->spare : &kernel->writes->now;
    return !kernel->swaps || txf_user_field_add_spare(lattice, kernel->writes, error);
}

// Takes over the parameters that the kernel has added to its environment.
static int add(txf_lattice *lattice, txf_user_kernel kernel, const txf_environment *e, txf_error *error) {
    if (lattice->kernel_count == TXF_MAX_USER_KERNELS)
        txf_error_set(error, TXF_BAD_INPUT, "a lattice has at most %d kernels", TXF_MAX_USER_KERNELS);
    if (!lattice->ranks->agree(lattice->ranks, error)) return -1;
    txf_pass_options options = {.kernel = {basename(kernel.path), kernel.translation.text, .coarsen = true,
                                           .parameter_bytes = (size_t)e->parameter_count * sizeof(float)}};
    if (bind_inputs(lattice, &kernel, &options, error))
        kernel.pass = txf_pass_create(&lattice->registry, options, error);
    if (!lattice->ranks->agree(lattice->ranks, error)) return -1;
    for (; lattice->parameter_count < e->parameter_count; lattice->parameter_count++) {
        lattice->parameter_names[lattice->parameter_count] = e->parameters[lattice->parameter_count];
        lattice->unset |= (uint64_t)1 << lattice->parameter_count;
    }
    lattice->kernels[lattice->kernel_count] = kernel;
    return lattice->kernel_count++;
}

int txf_lattice_compile(txf_lattice *lattice, const char *path, const char *text, const txf_alias *aliases,
                        txf_user_field *writes, txf_error *error) {
    txf_pool *pool = &lattice->registry.pool;
    txf_field_info fields[TXF_MAX_INPUTS + TXF_MAX_FIELDS];
    txf_environment e = txf_lattice_environment(lattice, writes);
    e.fields = fields;
    for (; aliases && aliases->name; aliases++)
        fields[e.field_count++] = info_of(lattice, aliases->name, aliases->field, error);
    for (int i = 0; i < lattice->field_count; i++)
        fields[e.field_count++] = info_of(lattice, lattice->fields[i].name, &lattice->fields[i], error);
    txf_user_kernel kernel = {txf_pool_print(pool, error, "%s", path), .writes = writes};
    txf_text source = {path, 1, text, text ? strlen(text) : 0};
    char *file = text ? NULL : txf_file_read(path, &source.size, error);
    if (file) source.text = file;
    if (txf_translate_kernel(pool, &e, &source, &kernel.translation, error))
        lattice->source_hash = txf_mix(lattice->source_hash ^ txf_hash_bytes(source.text, source.size));
    free(file);
    return add(lattice, kernel, &e, error);
}

int txf_lattice_compile_expressions(txf_lattice *lattice, const txf_text *expressions, txf_user_field *writes,
                                    txf_error *error) {
    txf_pool *pool = &lattice->registry.pool;
    txf_environment e = txf_lattice_environment(lattice, writes);
    txf_user_kernel kernel = {txf_pool_print(pool, error, "%s", expressions->path), .writes = writes};
    txf_translate_expressions(pool, &e, expressions, &kernel.translation, error);
    return add(lattice, kernel, &e, error);
}

int txf_lattice_add_kernel(txf_lattice *lattice, const char *path, const char *text, const char *writes,
                           txf_error *error) {
    txf_user_field *field = txf_lattice_find(lattice, writes, error);
    return field ? txf_lattice_compile(lattice, path ? path : "kernel", text, NULL, field, error) : -1;
}

void txf_lattice_allow_new_parameters(txf_lattice *lattice) {
    if (lattice) lattice->adds_parameters = true;
}

const char *txf_lattice_kernel_parameter(const txf_lattice *lattice, int kernel, int number) {
    if (!lattice || kernel < 0 || kernel >= lattice->kernel_count) return NULL;
    for (int i = 0; i < lattice->parameter_count; i++)
        if (lattice->kernels[kernel].translation.parameters >> i & 1 && number-- == 0)
            return lattice->parameter_names[i];
    return NULL;
}

// ---- Running

void txf_lattice_check_finite(txf_lattice *lattice, bool checks) {
    if (lattice) lattice->checks_finite = checks;
}

static bool run(txf_lattice *lattice, txf_user_kernel *kernel, txf_error *error) {
    txf_user_field *writes = kernel->writes;
    float parameters[TXF_MAX_PARAMETERS];
    for (int i = 0; i < lattice->parameter_count; i++) {
        if ((lattice->unset & kernel->translation.parameters) >> i & 1)
            return txf_fail(error, TXF_BAD_INPUT, "%s reads the parameter '%s', which has no value",
                            kernel->path, lattice->parameter_names[i]);
        parameters[i] = (float)lattice->parameters[i];
    }
    for (int i = 0; i < kernel->translation.input_count; i++)
        if (!(kernel->translation.gathers[i] ? txf_user_field_replicate
                                             : txf_user_field_refresh)(lattice, kernel->reads[i], error))
            return false;
    if (!txf_pass_run(kernel->pass, txf_user_field_layout(writes)->box, parameters, error)) return false;
    if (kernel->swaps) txf_swap_fields(&writes->now, &writes->spare);
    txf_user_field_changed(writes);
    kernel->has_run = txf_faults_note(lattice, kernel, error);
    txf_error finding;
    if (lattice->checks_finite && txf_find_non_finite(lattice, writes, kernel, &finding, error))
        *error = finding;
    return !error->status;
}

bool txf_lattice_run(txf_lattice *lattice, int kernel, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return false;
    if (kernel >= 0 && kernel < lattice->kernel_count)
        run(lattice, &lattice->kernels[kernel], error);
    else
        txf_error_set(error, TXF_BAD_INPUT, "there is no kernel number %d", kernel);
    return txf_lattice_is_ok(lattice, error);
}
