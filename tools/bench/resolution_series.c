#include "tools/bench/resolution_series.h"

#include <string.h>

#include "tools/bench/program_benchmark.h"

void txf_resolution_series_of_cubes(txf_resolution_series *s, int side) {
    for (int halvings = TXF_MAX_SIZES - 1; halvings >= 0; halvings--) {
        int n = side >> halvings;
        if (n >= TXF_MIN_SIZE) s->setups[s->count++] = txf_benchmark_setup(n, n, n);
    }
}

// The same domain, with cells `factor` times as large as the frame's.
static txf_case *load_coarse(const txf_options *options, const txf_frame *frame, int factor,
                             txf_error *error) {
    const int *n = frame->cells;
    char cell[64], cells[96];
    snprintf(cell, sizeof cell, "domain.cell=%.17g", factor * frame->cell);
    snprintf(cells, sizeof cells, "domain.cells=[%d, %d, %d]", txf_divide_up(n[0], factor),
             txf_divide_up(n[1], factor), txf_divide_up(n[2], factor));
    const char *settings[TXF_MAX_SETTINGS + 3] = {0};
    int count = 0;
    for (; options->settings[count]; count++) settings[count] = options->settings[count];
    settings[count] = cell;
    txf_case *c = txf_case_load(options->argument, settings, error);
    if (!c || memcmp(c->frame.cells, n, sizeof frame->cells) != 0) return c;
    txf_case_destroy(c); // the case gives domain.cells, so its domain has grown with the cell size
    settings[count + 1] = cells;
    return txf_case_load(options->argument, settings, error);
}

static void add_model(txf_resolution_series *s, txf_model *model) {
    s->models[s->count] = model;
    s->setups[s->count++] = model->setup;
}

bool txf_resolution_series_of_case(txf_resolution_series *s, const txf_options *options, txf_error *error) {
    txf_model *own = txf_model_create(txf_case_load(options->argument, options->settings, error), error);
    if (!own) return false;
    for (int factor = 4; factor > 1 && !own->c->geometry.voxels; factor /= 2) { // voxels have one size
        txf_error cause = {0};
        txf_model *coarser = txf_model_create(load_coarse(options, &own->c->frame, factor, &cause), &cause);
        if (coarser)
            add_model(s, coarser);
        else
            fprintf(stderr, "Warning: cells %d times as large are left out: %s\n", factor, cause.message);
    }
    add_model(s, own);
    return true;
}

bool txf_resolution_series_of_program(txf_resolution_series *s, const txf_options *options,
                                      txf_error *error) {
    txf_program *program = s->program = txf_program_load(options->argument, options->settings, error);
    if (!program) return false;
    if (options->size > 0) txf_program_resize(program, (int)options->size);
    bool has_file = false; // which has one size
    for (int i = 0; i < program->field_count; i++) has_file |= program->fields[i].file != NULL;
    for (int halvings = has_file ? 0 : TXF_MAX_SIZES - 1; halvings >= 0; halvings--) {
        int *cells = s->setups[s->count].cells;
        for (int axis = 0; axis < 3; axis++)
            cells[axis] =
                txf_max(program->cells[axis] >> halvings, txf_min(program->cells[axis], TXF_MAX_GHOST));
        s->count += !halvings || txf_max(txf_max(cells[0], cells[1]), cells[2]) >= TXF_MIN_SIZE;
    }
    return true;
}

void txf_resolution_series_clear(txf_resolution_series *s) {
    txf_program_destroy(s->program);
    for (int i = 0; i < s->count; i++) txf_model_destroy(s->models[i]);
}
