#include "core/output/program_files.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/output/shared_file.h"
#include "core/output/sheet.h"
#include "core/output/vtk.h"

bool txf_program_write_fields(const txf_program *program, const txf_lattice *lattice, txf_path path,
                              txf_error *error) {
    const int *n = program->cells;
    txf_vtk_grid grid = {.points = {n[0], n[1], n[2]}, .spacing = 1, .along = {1, 0}};
    txf_shared_file shared = {
        .ranks = lattice->ranks, .path = path, .begin = txf_vtk_begin, .context = &grid};
    for (int i = 0; i < program->field_count; i++)
        if (program->fields[i].is_output)
            txf_shared_file_add(&shared, (txf_dataset){lattice->variables[i].name,
                                                       H5T_NATIVE_FLOAT,
                                                       {n[0], n[1], n[2]},
                                                       program->fields[i].channels});
    if (!shared.count || !txf_shared_file_create(&shared, error)) return error->status == TXF_OK;
    for (int i = 0, dataset = 0; i < program->field_count; i++)
        if (program->fields[i].is_output)
            txf_shared_file_write_field(&shared, dataset++, lattice->variables[i].now, lattice->box,
                                        lattice->block, NULL, error);
    return txf_shared_file_finish(&shared, error);
}

// Every nth cell of a slice. Each rank adds its own to zeros.
static float *gather_slice(const txf_lattice *lattice, const txf_variable *variable, txf_box slice,
                           int stride, txf_error *error) {
    txf_box own = txf_box_intersect(slice, lattice->block),
            points = txf_box_thin(txf_box_plan(slice), stride);
    size_t channels = (size_t)txf_variable_layout(variable)->channels,
           words = (txf_box_cells(points) * channels + 1) / 2;
    float *all = txf_allocate(words, sizeof(uint64_t), error),
          *values = txf_field_fetch(variable->now, own, error);
    txf_box taken =
        all && values && txf_box_cells(own) ? txf_box_thin(txf_box_plan(own), stride) : (txf_box){0};
    TXF_EACH_CELL(p, taken) {
        size_t cell = txf_box_index(own, (int[]){p[0] * stride, p[1] * stride, own.lo[2]});
        memcpy(all + txf_box_index(points, p) * channels, values + cell * channels, channels * sizeof *all);
    }
    free(values);
    if (lattice->ranks->reduce(lattice->ranks, TXF_INTEGER_SUM, all, words, error)) return all;
    free(all);
    return NULL;
}

bool txf_program_write_pictures(const txf_program *program, const txf_lattice *lattice, int64_t steps,
                                const char *folder, txf_error *error) {
    const int *n = program->cells, z = n[2] / 2, stride = txf_divide_up(txf_max(n[0], n[1]), 1024);
    char name[64], subtitle[128];
    int length =
        snprintf(subtitle, sizeof subtitle, "After %lld steps, %d × %d cells with x to the right and y up",
                 (long long)steps, n[0], n[1]);
    if (n[2] > 1) snprintf(subtitle + length, sizeof subtitle - (size_t)length, ", at z = %d", z);
    for (int i = 0; i < program->field_count && !error->status; i++) {
        const txf_variable *variable = &lattice->variables[i];
        int channels = program->fields[i].channels;
        float *values =
            program->fields[i].is_output
                ? gather_slice(lattice, variable, txf_box_slab(lattice->box, 2, z, z + 1), stride, error)
                : NULL;
        txf_sheet sheet = {variable->name,
                           subtitle,
                           txf_divide_up(n[0], stride),
                           txf_divide_up(n[1], stride),
                           0,
                           0,
                           channels,
                           channels,
                           values};
        snprintf(name, sizeof name, "field_%s.png", variable->name);
        if (values && lattice->ranks->rank == 0)
            txf_sheet_write(&sheet, txf_path_join(folder, name).text, error);
        free(values);
    }
    return lattice->ranks->agree(lattice->ranks, error);
}

bool txf_lattice_hash(const txf_lattice *lattice, uint64_t *hash, txf_error *error) {
    *hash = 0;
    for (int i = 0; i < lattice->variable_count; i++) TXF_EACH_SLAB(slab, lattice->block) {
            const txf_variable *variable = &lattice->variables[i];
            float *values = txf_field_fetch(variable->now, slab, error);
            if (values)
                *hash += txf_hash_cells(lattice->box, slab, i * TXF_MAX_CHANNELS,
                                        txf_variable_layout(variable)->channels, values);
            free(values);
        }
    return lattice->ranks->reduce(lattice->ranks, TXF_INTEGER_SUM, hash, 1, error);
}
