// The public API's programs and pictures.
#include <stdlib.h>

#include "core/plot/field_pictures.h"
#include "core/program/build.h"
#include "core/program/faults.h"
#include "core/program/interpret.h"
#include "tools/library/context.h"

txf_program *txf_program_open(txf_context *context, const char *path, const char *const *settings,
                              txf_error *error) {
    if (!txf_context_is_ok(context, error)) return NULL;
    txf_program *program =
        txf_program_load(path ? path : "", settings ? settings : (const char *[]){NULL}, error);
    if (!txf_context_is_ok(context, error)) return NULL;
    txf_lattice *lattice = txf_context_lattice_for(context, program, 0, error);
    if (lattice && txf_program_build(program, lattice, error) && txf_program_start(program, error))
        return program;
    txf_program_close(program);
    return NULL;
}

void txf_program_close(txf_program *program) {
    if (program) txf_lattice_destroy(program->lattice);
    txf_program_destroy(program);
}

txf_lattice *txf_program_lattice(const txf_program *program) { return program ? program->lattice : NULL; }

int txf_program_steps(const txf_program *program) { return program ? program->steps : 0; }

bool txf_program_step(txf_program *program, int steps, txf_error *error) {
    if (steps < 0) txf_error_set(error, TXF_BAD_INPUT, "a program cannot take %d steps", steps);
    if (!program) return txf_fail(error, TXF_BAD_INPUT, "the program is NULL");
    if (!txf_lattice_is_ok(program->lattice, error)) return false;
    for (int i = 0; i < steps && txf_program_advance(program, error); i++) continue;
    return !error->status && txf_program_check(program, error);
}

const void *txf_lattice_picture(txf_lattice *lattice, const char *name, bool true_colour, size_t *size,
                                txf_error *error) {
    *size = 0;
    if (!txf_lattice_find(lattice, name, error) || !txf_faults_read(lattice, error)) return NULL;
    txf_canvas *canvas = txf_field_picture(txf_registry_find(&lattice->registry, name), lattice->ranks, -1,
                                           true_colour, error);
    free(lattice->picture);
    lattice->picture = canvas ? txf_canvas_encode(canvas, size, error) : NULL;
    txf_canvas_destroy(canvas);
    return txf_lattice_is_ok(lattice, error) ? lattice->picture : NULL;
}
