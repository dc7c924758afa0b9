// Whole fields as VTKHDF 1.0 images, with a point at the centre of each cell.
#include <stdlib.h>

#include "core/output/output.h"
#include "core/output/reading.h"
#include "core/output/shared_file.h"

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
    hid_t solid;
    array arrays[MOST_ARRAYS];
    int count;
} image;

static image image_of(const txf_scene *scene, const txf_solver *solver, bool mean) {
    image out = {.scene = scene, .solver = solver, .mean = mean};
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

static bool describe_grid(hid_t group, const txf_frame *frame) {
    const int *n = frame->cells;
    const double *along = frame->along;
    double origin[3];
    txf_frame_to_world(frame, (double[]){0.5, 0.5, 0.5}, origin);
    // The columns of this matrix are the lattice's axes in the world.
    const double direction[] = {along[0], 0 - along[1], 0, along[1], along[0], 0, 0, 0, 1};
    return txf_hdf_write_attribute(group, "Version", H5T_NATIVE_INT, 2, (int[]){1, 0}) &&
           txf_hdf_write_text(group, "Type", "ImageData") &&
           txf_hdf_write_attribute(group, "WholeExtent", H5T_NATIVE_INT, 6,
                                   (int[]){0, n[0] - 1, 0, n[1] - 1, 0, n[2] - 1}) &&
           txf_hdf_write_attribute(group, "Origin", H5T_NATIVE_DOUBLE, 3, origin) &&
           txf_hdf_write_attribute(group, "Spacing", H5T_NATIVE_DOUBLE, 3,
                                   (double[]){frame->cell, frame->cell, frame->cell}) &&
           txf_hdf_write_attribute(group, "Direction", H5T_NATIVE_DOUBLE, 9, direction);
}

static bool create_datasets(image *out, hid_t file) {
    const txf_frame *frame = &out->scene->c->frame;
    hid_t group = H5Gcreate2(file, "VTKHDF", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hid_t points = H5Gcreate2(group, "PointData", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (array *a = out->arrays; a < out->arrays + out->count; a++)
        a->dataset = txf_hdf_create_dataset(points, a->name, H5T_IEEE_F32LE, frame->cells, (int)a->components,
                                            H5P_DEFAULT);
    out->solid = txf_hdf_create_dataset(points, "solid", H5T_STD_U8LE, frame->cells, 1, H5P_DEFAULT);
    bool ok = describe_grid(group, frame);
    H5Gclose(points);
    H5Gclose(group);
    return ok;
}

// `seen` and `values` have room for MOST_FLOATS a cell. False with no error set is HDF5's failure.
static bool write_slab(const image *out, txf_box slab, float *seen, float *values, txf_error *error) {
    size_t cells = txf_box_cells(slab), channels = out->mean ? SEEN_CHANNELS : MEAN_CHANNELS;
    if (!(out->mean ? txf_solver_read_statistics(out->solver, slab, seen, error)
                    : txf_solver_read(out->solver, slab, seen, error)))
        return false;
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
        if (!txf_hdf_write_box(a->dataset, H5T_NATIVE_FLOAT, slab, start)) return false;

    if (!txf_field_read(out->solver->flow->kinds, slab, seen, error)) return false;
    uint8_t *solid = (uint8_t *)values;
    for (size_t cell = 0; cell < cells; cell++) solid[cell] = seen[cell] == SOLID;
    return txf_hdf_write_box(out->solid, H5T_NATIVE_UINT8, slab, solid);
}

static double bytes_of(const image *out) {
    size_t floats = 0;
    for (int i = 0; i < out->count; i++) floats += out->arrays[i].components;
    return (double)txf_box_cells(out->solver->site.domain.box) * (double)(floats * sizeof(float) + 1);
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
