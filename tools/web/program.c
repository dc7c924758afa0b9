#include "tools/web/program.h"

#include <stdlib.h>
#include <string.h>

#include "core/arrays/formats.h"
#include "core/base/spelling.h"
#include "core/program/build.h"
#include "core/program/interpret.h"
#include "core/simulation/snapshot.h"
#include "tools/web/panel.h"

txf_program *txf_web_program_open(txf_device *device, const char *path, txf_error *error) {
    txf_program *program = txf_program_load(path, (const char *[]){NULL}, error);
    txf_lattice *lattice = program && txf_lattice_check_size(program->cells, error)
                               ? txf_lattice_make(device, &txf_single_rank, program->cells, error)
                               : NULL;
    if (lattice && txf_program_build(program, lattice, error) && txf_program_start(program, error))
        return program;
    txf_web_program_close(program);
    return NULL;
}

void txf_web_program_close(txf_program *program) {
    if (program) txf_lattice_destroy(program->lattice);
    txf_program_destroy(program);
}

static bool is_output(const txf_program_field *field) {
    return field->outputs[TXF_AS_FIELD] || field->outputs[TXF_AS_IMAGE];
}

// ---- Parameters

static bool is_assigned(const txf_instruction *i, int parameter) {
    for (; i; i = i->next)
        if (i->parameter == parameter || is_assigned(i->body, parameter)) return true;
    return false;
}

static bool may_set_a_size(const txf_program *program, int parameter) {
    for (const txf_program_field *f = program->fields; f < program->fields + program->field_count; f++)
        for (const txf_node *entry = f->cells ? f->cells->first : NULL; entry; entry = entry->next)
            if (strstr(entry->text, program->parameter_names[parameter])) return true;
    return false;
}

static bool sets_initial_values(const txf_program *program, int parameter) {
    for (const txf_program_field *f = program->fields; f < program->fields + program->field_count; f++)
        if (f->initial[0] &&
            program->lattice->kernels[f->initialiser].translation.parameters >> parameter & 1)
            return true;
    return false;
}

bool txf_web_program_set(txf_program *program, const char *name, double value, bool restart,
                         txf_error *error) {
    int i = txf_word_index(name, program->parameter_names);
    if (i < 1) return txf_fail(error, TXF_BAD_INPUT, "there is no parameter '%s'", name);
    program->values[i] = program->lattice->parameters[i] = value;
    return (!restart && program->step < program->steps && !sets_initial_values(program, i)) ||
           txf_program_start(program, error);
}

json_t *txf_web_program_describe(const txf_program *program) {
    json_t *views = json_array(), *parameters = json_array();
    int first = 0;
    for (int i = 0; i < program->field_count; i++) {
        const txf_user_field *field = &program->lattice->fields[i];
        const int *n = field->domain.box.hi;
        json_array_append_new(views, json_pack("{ss s[iii] si}", "name", field->name, "cells", n[0], n[1],
                                               n[2], "slice", n[2] / 2));
        if (program->fields[i].outputs[TXF_AS_IMAGE] ||
            (is_output(&program->fields[i]) && !is_output(&program->fields[first])))
            first = i;
    }
    for (int i = 1; i < program->parameter_count; i++)
        if (!is_assigned(program->instructions, i) && !may_set_a_size(program, i))
            json_array_append_new(parameters,
                                  json_pack("{ss sf si}", "name", program->parameter_names[i], "value",
                                            program->values[i], "line", program->parameter_nodes[i]->line));
    return json_pack("{so si so si}", "views", views, "view", first, "parameters", parameters, "steps",
                     program->steps);
}

// ---- Results

enum { MAX_SIDE = 2048 }; // of a panel, in pixels

static json_t *in_true_colour(const txf_channel_picture *image, txf_pool *pool, txf_error *error) {
    int colours = image->channels > 2 ? 3 : 1;
    txf_panel panels[3];
    for (int i = 0; i < colours; i++) panels[i] = txf_panel_make(pool, image, i, NULL, MAX_SIDE, error);
    for (int pixel = 0; !error->status && pixel < panels->width * panels->height; pixel++)
        for (int i = 0; i < 3; i++) panels->pixels[pixel][i] = txf_byte_of(panels[i % colours].values[pixel]);
    json_t *panel = txf_panel_describe(panels, colours > 1 ? "channel 0, as red" : "channel 0");
    json_object_del(panel, "palette");
    return json_pack("[o]", panel);
}

json_t *txf_web_program_panels(const txf_program *program, int field, int slice, txf_pool *pool,
                               txf_error *error) {
    txf_field *now = program->lattice->fields[field].now;
    const txf_layout *layout = txf_field_layout(now);
    float *values = txf_field_fetch(now, txf_box_slab(layout->box, 2, slice, slice + 1), error);
    if (!values) return NULL;
    txf_channel_picture image = {.width = layout->box.hi[0],
                                 .height = layout->box.hi[1],
                                 .channels = layout->channels,
                                 .stride = layout->channels,
                                 .values = values};
    bool is_image = program->fields[field].outputs[TXF_AS_IMAGE];
    json_t *panels = is_image ? in_true_colour(&image, pool, error) : json_array();
    for (int channel = 0; !is_image && channel < layout->channels; channel++) {
        char label[32];
        snprintf(label, sizeof label, "channel %d", channel);
        txf_panel panel = txf_panel_make(pool, &image, channel, NULL, MAX_SIDE, error);
        json_array_append_new(panels, txf_panel_describe(&panel, label));
    }
    free(values);
    return panels;
}

bool txf_web_program_save(const txf_program *program, int field, const char *path, txf_error *error) {
    txf_field *now = program->lattice->fields[field].now;
    const txf_layout *layout = txf_field_layout(now);
    float *values = txf_field_fetch(now, layout->box, error);
    bool ok = values && txf_npy_write(path, layout->box.hi, layout->channels, values, error);
    free(values);
    return ok;
}

static void run_to_end(txf_device *device, const char *path, txf_snapshot *outputs, txf_error *error) {
    txf_program *program = error->status ? NULL : txf_web_program_open(device, path, error);
    if (!program) return;
    while (program->step < program->steps && txf_program_advance(program, error)) continue;
    if (!error->status) txf_program_check(program, error);
    for (int i = 0; i < program->field_count && !error->status; i++) {
        const txf_user_field *field = &program->lattice->fields[i];
        const txf_layout *layout = txf_user_field_layout(field);
        float *values = is_output(&program->fields[i])
                            ? txf_snapshot_add(outputs, field->name, layout->box, layout->channels, error)
                            : NULL;
        if (values) txf_field_read(field->now, layout->box, values, error);
    }
    txf_web_program_close(program);
}

bool txf_web_program_check(txf_device *device, const char *path, const char *solution, txf_error *error) {
    txf_snapshot found = {0}, expected = {.origin = "in the solution"};
    run_to_end(device, path, &found, error);
    run_to_end(device, solution, &expected, error);
    txf_difference d =
        error->status ? (txf_difference){0} : txf_snapshot_difference(&found, &expected, false);
    if (d.largest > txf_rounding_tolerance(false)) txf_error_set(error, TXF_BAD_INPUT, "%s", d.where);
    txf_pool_free(&found.pool);
    txf_pool_free(&expected.pool);
    return !error->status;
}
