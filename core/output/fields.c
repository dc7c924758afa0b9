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
    hid_t dataset;
} array;

typedef struct image {
    const txf_scene *scene;
    const txf_solver *solver;
    bool mean;
    int stride; // it has the cells whose coordinates are multiples of this
    hid_t solid;
    array arrays[MOST_ARRAYS];
    int count;
} image;

static image image_of(const txf_scene *scene, const txf_solver *solver, bool mean) {
    image out = {.scene = scene, .solver = solver, .mean = mean, .stride = 1};
    out.arrays[out.count++] =
        (array){.name = "velocity", .member = offsetof(txf_reading, velocity), .components = 3};
    out.arrays[out.count++] =
        (array){.name = "pressure", .member = offsetof(txf_reading, pressure), .components = 1};
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (mean ? scene->c->statistics[i] : i == TXF_MEAN_CONCENTRATION)
            out.arrays[out.count++] =
                (array){.name = txf_statistic_names[i],
                        .member = offsetof(txf_reading, statistics) + (size_t)i * sizeof(double),
                        .components = 1};
    return out;
}

static bool create_datasets(image *out, hid_t file) {
    const txf_frame *frame = &out->scene->c->frame;
    txf_vtk_grid grid = {.spacing = out->stride * frame->cell, .along = {frame->along[0], frame->along[1]}};
    memcpy(grid.points, txf_box_thin(txf_frame_box(frame), out->stride).hi, sizeof grid.points);
    txf_frame_to_world(frame, (double[]){0.5, 0.5, 0.5}, grid.origin);
    hid_t points = txf_vtk_begin(file, &grid);
    for (array *a = out->arrays; a < out->arrays + out->count; a++)
        a->dataset = txf_hdf_create_dataset(points, a->name, H5T_IEEE_F32LE, grid.points, (int)a->components,
                                            H5P_DEFAULT);
    out->solid = txf_hdf_create_dataset(points, "solid", H5T_STD_U8LE, grid.points, 1, H5P_DEFAULT);
    return out->solid >= 0;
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

// `seen` and `values` have room for MOST_FLOATS a cell. False with no error set is HDF5's failure.
static bool write_slab(const image *out, txf_box slab, float *seen, float *values, txf_error *error) {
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
        if (!txf_hdf_write_box(a->dataset, H5T_NATIVE_FLOAT, points, start)) return false;

    if (!txf_field_read(out->solver->flow->kinds, slab, seen, error)) return false;
    thin_out(out, slab, 1, seen);
    uint8_t *solid = (uint8_t *)values;
    for (size_t cell = 0; cell < cells; cell++) solid[cell] = seen[cell] == SOLID;
    return txf_hdf_write_box(out->solid, H5T_NATIVE_UINT8, points, solid);
}

static double bytes_of(const image *out) {
    size_t floats = 0;
    for (int i = 0; i < out->count; i++) floats += out->arrays[i].components;
    return (double)txf_box_cells(txf_box_thin(out->solver->site.domain.box, out->stride)) *
           (double)(floats * sizeof(float) + 1);
}

static bool write_image(image *out, txf_path path, txf_error *error) {
    txf_box block = out->solver->site.block;
    size_t floats = txf_box_cells(txf_slab_from(block, block.lo[2])) * MOST_FLOATS;
    float *buffer = txf_allocate(2 * floats, sizeof *buffer, error);
    txf_shared_file shared = {.ranks = out->solver->site.ranks, .path = path, .bytes = bytes_of(out)};
    if (buffer && txf_shared_file_create(&shared, error)) {
        bool ok = create_datasets(out, shared.file);
        TXF_EACH_SLAB(slab, block) ok = ok && write_slab(out, slab, buffer, buffer + floats, error);
        txf_shared_file_finish(&shared, ok, error);
    }
    free(buffer);
    return error->status == TXF_OK;
}

double txf_output_field_bytes(const txf_scene *scene, const txf_solver *solver) {
    image mean = image_of(scene, solver, true), last = image_of(scene, solver, false);
    return scene->c->write_fields ? bytes_of(&mean) + bytes_of(&last) : 0;
}

bool txf_output_fields(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error) {
    image mean = image_of(scene, solver, true), last = image_of(scene, solver, false);
    return !scene->c->write_fields || (write_image(&mean, txf_path_join(folder, "mean.vtkhdf"), error) &&
                                       write_image(&last, txf_path_join(folder, "final.vtkhdf"), error));
}

bool txf_output_index(const txf_scene *scene, const txf_solver *solver, const char *folder,
                      txf_error *error) {
    return solver->site.ranks->rank != 0 || txf_vtk_index(folder, solver->flow->steps, scene->dt, error);
}

bool txf_output_moment(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error) {
    image moment = image_of(scene, solver, false);
    moment.stride = scene->c->series_stride;
    if (solver->site.ranks->rank == 0) txf_folder_create(txf_vtk_series(folder).text, error);
    return txf_site_agree(&solver->site, error) &&
           write_image(&moment, txf_vtk_moment(folder, solver->flow->steps), error) &&
           txf_output_index(scene, solver, folder, error);
}
