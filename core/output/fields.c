// Whole fields as VTKHDF 1.0 images, with a point at the centre of each cell.
#include <stdlib.h>
#include <string.h>

#include "core/output/output.h"
#include "core/output/reading.h"
#include "core/output/shared_file.h"
#include "core/output/vtk.h"

enum { MOST_ARRAYS = 2 + TXF_STATISTICS, MOST_FLOATS = sizeof(txf_reading) / sizeof(double) };

typedef struct array {
    const char *name;
    size_t member; // its offset in txf_reading
    size_t components;
} array;

typedef struct image {
    const txf_scene *scene;
    const txf_solver *solver;
    bool mean;
    int stride; // it has the cells whose coordinates are multiples of this

    array arrays[MOST_ARRAYS];
    int count;
} image;

// Until the means have begun, their image has only the statistics of the whole run.
static image image_of(const txf_scene *scene, const txf_solver *solver, bool mean) {
    image out = {.scene = scene, .solver = solver, .mean = mean, .stride = 1};
    bool has_flow = !mean || txf_means_exist(solver->means);
    if (has_flow) {
        out.arrays[out.count++] = (array){"velocity", offsetof(txf_reading, velocity), 3};
        out.arrays[out.count++] = (array){"pressure", offsetof(txf_reading, pressure), 1};
    }
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (mean ? scene->c->statistics[i] && (has_flow || txf_statistics[i].of_whole_run)
                 : i == TXF_MEAN_CONCENTRATION)
            out.arrays[out.count++] = (array){
                txf_statistics[i].name, offsetof(txf_reading, statistics) + (size_t)i * sizeof(double), 1};
    return out;
}

static txf_vtk_grid grid_of(const image *out) {
    const txf_frame *frame = &out->scene->c->frame;
    txf_vtk_grid grid = {.spacing = out->stride * frame->cell, .along = {frame->along[0], frame->along[1]}};
    memcpy(grid.points, txf_box_thin(txf_frame_box(frame), out->stride).hi, sizeof grid.points);
    txf_frame_to_world(frame, (double[]){0.5, 0.5, 0.5}, grid.origin);
    return grid;
}

// A dataset for each array, and then that of the solid cells.
static txf_shared_file file_of(const image *out, const txf_vtk_grid *grid) {
    txf_shared_file shared = {.ranks = out->solver->site.ranks, .begin = txf_vtk_begin, .context = grid};
    const int *n = grid->points;
    for (const array *a = out->arrays; a < out->arrays + out->count; a++)
        txf_shared_file_add(&shared,
                            (txf_dataset){a->name, H5T_NATIVE_FLOAT, {n[0], n[1], n[2]}, (int)a->components});
    txf_shared_file_add(&shared, (txf_dataset){"solid", H5T_NATIVE_UINT8, {n[0], n[1], n[2]}, 1});
    return shared;
}

// Keeps the values of the image's points, at the start of the array.
static void thin_out(const image *out, txf_box slab, size_t channels, float *values) {
    txf_box points = out->stride > 1 ? txf_box_thin(slab, out->stride) : (txf_box){0};
    TXF_EACH_CELL(p, points) {
        size_t cell =
            txf_box_index(slab, (int[]){p[0] * out->stride, p[1] * out->stride, p[2] * out->stride});
        memmove(values + txf_box_index(points, p) * channels, values + cell * channels,
                channels * sizeof *values);
    }
}

// `seen` and `values` have room for MOST_FLOATS a cell.
static bool write_slab(const image *out, txf_shared_file *shared, txf_box slab, float *seen, float *values,
                       txf_error *error) {
    txf_box points = txf_box_thin(slab, out->stride);
    size_t cells = txf_box_cells(points), channels = out->mean ? SEEN_CHANNELS : MEAN_CHANNELS;
    if (!cells) return true;
    if (!(out->mean ? txf_solver_read_statistics(out->solver, slab, seen, error)
                    : txf_solver_read(out->solver, slab, seen, error)))
        return false;
    thin_out(out, slab, channels, seen);
#pragma omp parallel for
    for (size_t cell = 0; cell < cells; cell++) {
        txf_reading reading = txf_reading_of_cell(out->scene, seen + cell * channels, (int)channels);
        float *start = values;
        for (const array *a = out->arrays; a < out->arrays + out->count; start += cells * a++->components)
            for (size_t i = 0; i < a->components; i++)
                start[cell * a->components + i] =
                    (float)((const double *)((const char *)&reading + a->member))[i];
    }
    const float *start = values;
    for (const array *a = out->arrays; a < out->arrays + out->count; start += cells * a++->components)
        txf_shared_file_write(shared, (int)(a - out->arrays), points, start);

    if (!txf_field_read(out->solver->flow->kinds, slab, seen, error)) return false;
    thin_out(out, slab, 1, seen);
    uint8_t *solid = (uint8_t *)values;
    for (size_t cell = 0; cell < cells; cell++) solid[cell] = seen[cell] == SOLID;
    txf_shared_file_write(shared, out->count, points, solid);
    return !shared->failure;
}

static bool write_image(const image *out, txf_path path, txf_error *error) {
    if (!out->count) return true;
    txf_box block = out->solver->site.block;
    size_t floats = txf_box_cells(txf_slab_from(block, block.lo[2])) * MOST_FLOATS;
    float *buffer = txf_allocate(2 * floats, sizeof *buffer, error);
    txf_vtk_grid grid = grid_of(out);
    txf_shared_file shared = file_of(out, &grid);
    shared.path = path;
    if (buffer && txf_shared_file_create(&shared, error)) {
        TXF_EACH_SLAB(slab, block) {
            if (!write_slab(out, &shared, slab, buffer, buffer + floats, error)) break;
        }
        txf_shared_file_finish(&shared, error);
    }
    free(buffer);
    return error->status == TXF_OK;
}

double txf_output_field_bytes(const txf_scene *scene, const txf_solver *solver) {
    double bytes = 0;
    for (int mean = 0; mean < 2 && scene->c->write_fields; mean++) {
        image out = image_of(scene, solver, mean);
        txf_vtk_grid grid = grid_of(&out);
        txf_shared_file shared = file_of(&out, &grid);
        bytes += txf_shared_file_bytes(&shared);
    }
    return bytes;
}

bool txf_output_fields(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error) {
    image mean = image_of(scene, solver, true), last = image_of(scene, solver, false);
    return !scene->c->write_fields || (write_image(&mean, txf_path_join(folder, "mean.vtkhdf"), error) &&
                                       write_image(&last, txf_path_join(folder, "final.vtkhdf"), error));
}

bool txf_output_moment(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error) {
    image moment = image_of(scene, solver, false);
    moment.stride = scene->c->series_stride;
    if (solver->site.ranks->rank == 0) txf_folder_create(txf_vtk_series(folder).text, error);
    return txf_site_agree(&solver->site, error) &&
           write_image(&moment, txf_vtk_moment(folder, solver->flow->steps), error);
}
