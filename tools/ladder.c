#include "tools/ladder.h"

#include <string.h>

#include "tools/program_trial.h"

void txf_ladder_of_cubes(txf_ladder *ladder, int side) {
    for (int halvings = TXF_MAX_SIZES - 1; halvings >= 0; halvings--) {
        int n = side >> halvings;
        if (n >= TXF_LEAST_SIZE) ladder->setups[ladder->count++] = txf_trial_setup(n, n, n);
    }
}

// The same domain, with cells `factor` times as large as the frame's.
static txf_case *load_coarser(const txf_options *options, const txf_frame *frame, int factor,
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
    txf_case_destroy(c); // it counts its cells, so the domain has grown with them
    settings[count + 1] = cells;
    return txf_case_load(options->argument, settings, error);
}

static void add(txf_ladder *ladder, txf_scene *scene) {
    ladder->scenes[ladder->count] = scene;
    ladder->setups[ladder->count++] = scene->setup;
}

bool txf_ladder_of_case(txf_ladder *ladder, const txf_options *options, txf_error *error) {
    txf_scene *own = txf_scene_create(txf_case_load(options->argument, options->settings, error), error);
    if (!own) return false;
    for (int factor = 4; factor > 1 && !own->c->geometry.voxels; factor /= 2) { // voxels have one size
        txf_error refusal = {0};
        txf_scene *coarser =
            txf_scene_create(load_coarser(options, &own->c->frame, factor, &refusal), &refusal);
        if (coarser)
            add(ladder, coarser);
        else
            fprintf(stderr, "Warning: cells %d times as large are left out: %s\n", factor, refusal.message);
    }
    add(ladder, own);
    return true;
}

bool txf_ladder_of_program(txf_ladder *ladder, const txf_options *options, txf_error *error) {
    txf_program *program = ladder->program = txf_program_load(options->argument, options->settings, error);
    if (!program) return false;
    if (options->size > 0) txf_program_resize(program, (int)options->size);
    for (int halvings = TXF_MAX_SIZES - 1; halvings >= 0; halvings--) {
        int *cells = ladder->setups[ladder->count].cells;
        for (int axis = 0; axis < 3; axis++)
            cells[axis] =
                txf_max(program->cells[axis] >> halvings, txf_min(program->cells[axis], TXF_MAX_GHOST));
        ladder->count += !halvings || txf_max(txf_max(cells[0], cells[1]), cells[2]) >= TXF_LEAST_SIZE;
    }
    return true;
}

void txf_ladder_clear(txf_ladder *ladder) {
    txf_program_destroy(ladder->program);
    for (int i = 0; i < ladder->count; i++) txf_scene_destroy(ladder->scenes[i]);
}
