// Whole fields as VTKHDF 1.0 images, with a point at the centre of each cell.
#include <dirent.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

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

static bool describe_grid(hid_t group, const txf_frame *frame, const int n[3], double spacing) {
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
                                   (double[]){spacing, spacing, spacing}) &&
           txf_hdf_write_attribute(group, "Direction", H5T_NATIVE_DOUBLE, 9, direction);
}

static bool create_datasets(image *out, hid_t file) {
    const txf_frame *frame = &out->scene->c->frame;
    txf_box grid = txf_box_thin(txf_frame_box(frame), out->stride);
    hid_t group = H5Gcreate2(file, "VTKHDF", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hid_t points = H5Gcreate2(group, "PointData", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (array *a = out->arrays; a < out->arrays + out->count; a++)
        a->dataset =
            txf_hdf_create_dataset(points, a->name, H5T_IEEE_F32LE, grid.hi, (int)a->components, H5P_DEFAULT);
    out->solid = txf_hdf_create_dataset(points, "solid", H5T_STD_U8LE, grid.hi, 1, H5P_DEFAULT);
    bool ok = describe_grid(group, frame, grid.hi, out->stride * frame->cell);
    H5Gclose(points);
    H5Gclose(group);
    return ok;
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

// ---- The series

static const char SERIES[] = "series";

// The step in the name of one of its files, or -1.
static int64_t step_in(const char *name) {
    char *end = NULL;
    int64_t step = strncmp(name, "step_", 5) == 0 ? strtoll(name + 5, &end, 10) : -1;
    return end && strcmp(end, ".vtkhdf") == 0 ? step : -1;
}

// The folder is listed, since a resumed run may have had another interval before.
bool txf_output_index(const txf_scene *scene, const txf_solver *solver, const char *folder,
                      txf_error *error) {
    if (solver->site.ranks->rank != 0) return true;
    struct dirent **entries = NULL;
    int count = scandir(txf_path_join(folder, SERIES).text, &entries, NULL, versionsort);
    json_t *files = json_array(), *index = json_pack("{ss so}", "file-series-version", "1.0", "files", files);
    for (int i = 0; i < count; i++) {
        int64_t step = step_in(entries[i]->d_name);
        if (step >= 0 && step <= solver->flow->steps)
            json_array_append_new(files,
                                  json_pack("{ss sf}", "name", txf_path_join(SERIES, entries[i]->d_name).text,
                                            "time", (double)step * scene->dt));
        free(entries[i]);
    }
    free(entries);
    txf_path path = txf_path_join(folder, "fields.vtkhdf.series");
    FILE *file = json_array_size(files) ? txf_file_create(path.text, error) : NULL;
    if (file) {
        json_dumpf(index, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        txf_file_close(file, path.text, error);
    }
    json_decref(index);
    return error->status == TXF_OK;
}

bool txf_output_moment(const txf_scene *scene, const txf_solver *solver, const char *folder,
                       txf_error *error) {
    image moment = image_of(scene, solver, false);
    moment.stride = scene->c->series_stride;
    txf_path series = txf_path_join(folder, SERIES);
    char name[64];
    snprintf(name, sizeof name, "step_%09" PRId64 ".vtkhdf", solver->flow->steps);
    if (solver->site.ranks->rank == 0) txf_folder_create(series.text, error);
    return txf_site_agree(&solver->site, error) &&
           write_image(&moment, txf_path_join(series.text, name), error) &&
           txf_output_index(scene, solver, folder, error);
}
