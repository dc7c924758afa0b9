#include "core/simulation/program_outputs.h"

#include <stdlib.h>

#include "core/arrays/formats.h"
#include "core/plot/field_pictures.h"

static txf_path name_of(const txf_program_field *field, txf_output_kind kind) {
    static const char *const parts[][2] = {[TXF_AS_FIELD] = {"field_", "png"},
                                           [TXF_AS_IMAGE] = {"", "png"},
                                           [TXF_AS_ARRAY] = {"", "npy"},
                                           [TXF_AS_FILM] = {"film_", "png"}};
    txf_path name;
    snprintf(name.text, sizeof name.text, "%s%s.%s", parts[kind][0], field->node->key, parts[kind][1]);
    return name;
}

json_t *txf_program_output_names(const txf_program *program) {
    json_t *names = json_pack("[s]", "final.vtkhdf");
    for (const txf_program_field *f = program->fields; f < program->fields + program->field_count; f++)
        for (txf_output_kind kind = 0; kind < TXF_OUTPUT_KINDS; kind++)
            if (f->outputs[kind]) json_array_append_new(names, json_string(name_of(f, kind).text));
    return names;
}

static const txf_declaration *declaration_of(const txf_program *program, int field) {
    return txf_registry_find(&program->lattice->registry, program->fields[field].node->key);
}

txf_canvas *txf_program_picture(const txf_program *program, int field, txf_error *error) {
    return txf_field_picture(declaration_of(program, field), program->lattice->ranks, program->step,
                             program->fields[field].outputs[TXF_AS_IMAGE], error);
}

bool txf_program_add_frames(const txf_program *program, int64_t last_step, txf_film *films,
                            txf_error *error) {
    enum { USUAL_FRAMES = 100 };
    int64_t stride = program->every ? program->every : last_step / (USUAL_FRAMES + 1) + 1;
    if (program->step % stride && program->step != last_step) return true;
    for (int i = 0; i < program->field_count; i++) {
        if (!program->fields[i].outputs[TXF_AS_FILM]) continue;
        txf_canvas *frame = txf_program_picture(program, i, error);
        if (frame) txf_film_add(&films[i], frame, error);
        txf_canvas_destroy(frame);
    }
    return txf_lattice_is_ok(program->lattice, error);
}

static void write_picture(const txf_program *program, int field, const char *path, txf_error *error) {
    txf_canvas *canvas = txf_field_picture(declaration_of(program, field), program->lattice->ranks,
                                           program->step, false, error);
    if (canvas) txf_canvas_save(canvas, path, error);
    txf_canvas_destroy(canvas);
}

static void write_data(const txf_program *program, int field, bool as_image, const char *path,
                       txf_error *error) {
    const txf_declaration *d = declaration_of(program, field);
    float *values = txf_field_gather(d, program->lattice->ranks,
                                     as_image ? txf_middle_slice(d->whole) : d->whole, 1, error);
    if (values && as_image) txf_png_write(path, d->whole.hi, d->layout.channels, values, error);
    if (values && !as_image) txf_npy_write(path, d->whole.hi, d->layout.channels, values, error);
    free(values);
}

bool txf_program_outputs_write(const txf_program *program, txf_film *films, bool failed, const char *folder,
                               txf_error *error) {
    for (int i = 0; i < program->field_count; i++)
        for (txf_output_kind kind = 0; kind < TXF_OUTPUT_KINDS && !error->status; kind++) {
            txf_path path = txf_path_join(folder, name_of(&program->fields[i], kind).text);
            if (kind == TXF_AS_FILM)
                txf_film_save(&films[i], path.text, error);
            else if (failed ? kind != TXF_AS_FIELD : !program->fields[i].outputs[kind])
                continue;
            else if (kind == TXF_AS_FIELD)
                write_picture(program, i, path.text, error);
            else
                write_data(program, i, kind == TXF_AS_IMAGE, path.text, error);
        }
    return program->lattice->ranks->agree(program->lattice->ranks, error);
}
