// Running a program on a lattice.
#include "core/program/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/program/subset.h"

// Prefixes an error with the node's file and line.
static bool fail_at(const txf_node *node, const txf_error *cause, txf_error *error) {
    return txf_fail(error, cause->status, "%s: %s", txf_node_place(node).text, cause->message);
}

bool txf_program_build(const txf_program *program, txf_lattice *lattice, txf_error *error) {
    txf_error cause = {0};
    const float *value = program->values;
    for (const txf_node *node = program->parameters; node; node = node->next)
        if (!txf_lattice_set_parameter(lattice, node->key, *value++, &cause))
            return fail_at(node, &cause, error);
    for (const txf_program_field *f = program->fields; f < program->fields + program->field_count; f++) {
        if (!txf_lattice_add_field(lattice, f->node->key, f->channels, f->ghost, f->faces, &cause))
            return fail_at(f->node, &cause, error);
        txf_registry_find(&lattice->registry, f->node->key)->in_output = f->is_output;
    }
    for (int i = 0; i < program->kernel_count; i++) {
        const struct txf_program_kernel *k = &program->kernels[i];
        if (!txf_lattice_find(lattice, k->writes->text, &cause)) return fail_at(k->writes, &cause, error);
        if (txf_lattice_add_kernel(lattice, k->path, NULL, k->writes->text, error) < 0) return false;
    }
    return true;
}

static void write_expression(FILE *out, const txf_lattice *lattice, const txf_node *node, int channel,
                             txf_error *error) {
    txf_subset_check check = {.lattice = lattice, .path = node->file, .line = txf_max(node->line, 1)};
    char *source = txf_subset_translate(&check, node->text, strlen(node->text), error);
    if (!source) return;
    fprintf(out,
            "FN float initial_%d(float x, float y, float z, float nx, float ny, float nz, float pi, "
            "Parameters P) {\n",
            channel);
    for (int i = 1; i < lattice->parameter_count; i++)
        fprintf(out, "    float %s = P.%s;\n", lattice->parameter_names[i], lattice->parameter_names[i]);
    int marker = (int)strcspn(source, "\n") + 1;
    fprintf(out, "%.*sreturn FLOAT((%.*s));\n}\n", marker, source, (int)strlen(source + marker) - 1,
            source + marker);
    free(source);
}

// Initial conditions are compiled into a kernel, so they have its functions and need no host evaluator.
static bool initialise_field(const txf_program_field *spec, txf_lattice *lattice, txf_user_field *field,
                             txf_error *error) {
    char *text = NULL, name[64];
    size_t size = 0;
    FILE *out = txf_text_open(&text, &size, error);
    if (!out) return false;
    for (int i = 0; i < spec->channels; i++)
        if (!i || spec->initial[i] != spec->initial[0])
            write_expression(out, lattice, spec->initial[i], i, error);
    fputs("FN void kernel(Cell cell, Parameters p) {\n", out);
    for (int i = 0; i < spec->channels; i++)
        fprintf(out,
                "    store(cell, %d, initial_%d(FLOAT(cell.x), FLOAT(cell.y), FLOAT(cell.z), FLOAT(CELLS_X), "
                "FLOAT(CELLS_Y), FLOAT(CELLS_Z), %.9ff, p));\n",
                i, spec->initial[i] == spec->initial[0] ? 0 : i, M_PI);
    fputs("}\n", out);
    txf_text_close(out, error);
    snprintf(name, sizeof name, "the initial value of %s", field->name);
    int kernel = txf_lattice_compile(lattice, name, text, NULL, field, error);
    free(text);
    return txf_lattice_run(lattice, kernel, error);
}

bool txf_program_start(const txf_program *program, txf_lattice *lattice, txf_error *error) {
    const txf_program_field *specs = program->fields;
    for (int i = 0; i < program->field_count; i++)
        if (specs[i].initial[0] && !initialise_field(&specs[i], lattice, &lattice->fields[i], error))
            return false;
    return true;
}

bool txf_program_step(const txf_program *program, txf_lattice *lattice, int64_t step, txf_error *error) {
    txf_lattice_set_parameter(lattice, "step", (float)step, error);
    for (int i = 0; i < program->kernel_count; i++) txf_lattice_run(lattice, i, error);
    return error->status == TXF_OK;
}

bool txf_program_check(txf_lattice *lattice, int64_t steps, txf_totals (*totals)[TXF_MAX_CHANNELS],
                       txf_error *error) {
    for (int i = 0; i < lattice->field_count; i++) {
        const txf_user_field *field = &lattice->fields[i];
        for (int channel = 0; channel < txf_user_field_layout(field)->channels; channel++) {
            txf_totals found;
            if (!txf_lattice_reduce(lattice, field->name, channel, &found, error)) return false;
            if (!isfinite(found.sum))
                return txf_fail(error, TXF_DIVERGED,
                                "channel %d of the field '%s' is not finite after %lld steps. %s", channel,
                                field->name, (long long)steps,
                                steps ? "Its kernel loads from beyond a field's ghosts, leaves a channel "
                                        "unstored, or is unstable"
                                      : "Its initial value has a division by zero, or a root or logarithm of "
                                        "a negative number");
            if (totals) totals[i][channel] = found;
        }
    }
    return true;
}
