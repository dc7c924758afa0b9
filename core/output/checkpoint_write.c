#include <inttypes.h>
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/output/checkpoint_parts.h"
#include "core/output/shared_file.h"

static txf_series series_of(const txf_solver *solver, int number) {
    const txf_series *series = txf_series_part_of(solver, number);
    return series ? *series : (txf_series){0};
}

double txf_checkpoint_bytes(const txf_solver *solver) {
    double bytes = 0;
    for (int i = 0; i < TXF_SERIES; i++)
        bytes += (double)(series_of(solver, i).count * (1 + series_of(solver, i).width) * sizeof(double));
    for (txf_part part = 0; part < TXF_PARTS; part++) {
        txf_lattice_part lattice = txf_lattice_part_of(solver, part);
        if (lattice.field)
            bytes += (double)txf_box_cells(lattice.whole) * txf_field_layout(lattice.field)->channels *
                     sizeof(float);
    }
    return bytes;
}

// The caller frees it.
static char *header_text(const txf_scene *scene, txf_solver *solver, txf_error *error) {
    txf_plume_history plume = {0};
    if (solver->plume && !txf_plume_history_of(solver->plume, &plume, error)) return NULL;
    char solid_hash[20];
    snprintf(solid_hash, sizeof solid_hash, "#%016" PRIx64, scene->solid_hash);
    txf_header header = {
        .steps = solver->flow->steps,
        .solid_hash = solid_hash,
        .storage = txf_storage_names[solver->site.storage],
        .precision = txf_precision_names[solver->site.precision],
        .plume_time = plume.time,
        .plume_begun = plume.begun,
        .released = plume.released,
        .left = plume.left,
        .mean_samples = solver->means ? solver->means->samples : 0,
        .mean_from = solver->means ? scene->setup.mean_from : -1,
        .average_from = scene->c->average_from,
        .moments = {(json_int_t)series_of(solver, 0).count, (json_int_t)series_of(solver, 1).count},
        .probe_every = scene->c->probe_every,
        .spin_up = scene->c->spin_up,
        .first_batch = solver->means ? solver->means->first_batch : 1,
        .frame = scene->c->frame,
        .surroundings = scene->c->geometry.surroundings,
        .statistics = json_array(),
        .has_tracer = scene->c->has_tracer,
        .traits = txf_scene_traits(scene),
        .steering = txf_steering_log(scene)};
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (scene->c->statistics[i])
            json_array_append_new(header.statistics, json_string(txf_statistics[i].name));
    json_t *root = json_pack(TXF_HEADER_MEMBERS(header.));
    char *text = json_dumps(root, JSON_INDENT(1));
    json_decref(root);
    if (!text) txf_error_set(error, TXF_FAILED, "cannot make the checkpoint's header");
    return text;
}

static hid_t begin(hid_t file, const void *unused) {
    return txf_hdf_write_attribute(file, "format", H5T_NATIVE_INT, 1, &(int){TXF_CHECKPOINT_FORMAT})
               ? file
               : H5I_INVALID_HID;
}

// A part has a field, or values that rank 0 writes alone, or neither if the run has no use for it.
typedef struct entry {
    txf_lattice_part lattice;
    const void *values;
    int dataset;
} entry;

static entry add_values(txf_shared_file *shared, const char *name, hid_t type, size_t width, size_t rows,
                        const void *values) {
    if (!width || !rows) return (entry){0};
    return (entry){.values = values,
                   .dataset =
                       txf_shared_file_add(shared, (txf_dataset){name, type, {(int)width, (int)rows, 1}, 1})};
}

static void add_parts(txf_shared_file *shared, const txf_solver *solver, const char *header, size_t length,
                      entry entries[TXF_PARTS]) {
    for (txf_part part = 0; part < TXF_PARTS; part++) {
        txf_lattice_part lattice = txf_lattice_part_of(solver, part);
        txf_box size = txf_box_from(lattice.whole, lattice.whole.lo);
        if (lattice.field)
            entries[part] = (entry){
                lattice, NULL,
                txf_shared_file_add(shared, (txf_dataset){TXF_PART_NAMES[part],
                                                          H5T_NATIVE_FLOAT,
                                                          {size.hi[0], size.hi[1], size.hi[2]},
                                                          txf_field_layout(lattice.field)->channels})};
    }
    entries[TXF_PART_HEADER] =
        add_values(shared, TXF_PART_NAMES[TXF_PART_HEADER], H5T_NATIVE_UINT8, length, 1, header);
    for (int i = 0, part = TXF_PART_SERIES; i < TXF_SERIES; i++, part += 2) {
        txf_series series = series_of(solver, i);
        entries[part] =
            add_values(shared, TXF_PART_NAMES[part], H5T_NATIVE_INT64, series.count, 1, series.steps);
        entries[part + 1] = add_values(shared, TXF_PART_NAMES[part + 1], H5T_NATIVE_DOUBLE, series.width,
                                       series.count, series.values);
    }
}

static void write_entry(txf_shared_file *shared, const entry *e, uint64_t *checksum, txf_error *error) {
    const txf_dataset *d = &shared->datasets[e->dataset];
    txf_box box = txf_box_of_size(d->cells[0], d->cells[1], d->cells[2]);
    if (e->lattice.field)
        txf_shared_file_write_field(shared, e->dataset, e->lattice.field, e->lattice.whole, e->lattice.own,
                                    checksum, error);
    if (!e->values || shared->ranks->rank != 0) return;
    txf_shared_file_write(shared, e->dataset, box, e->values);
    *checksum = txf_hash_bytes(e->values, txf_box_cells(box) * H5Tget_size(d->type));
}

bool txf_checkpoint_write(const txf_scene *scene, txf_solver *solver, const char *folder, txf_error *error) {
    const txf_communicator *ranks = solver->site.ranks;
    char *header = header_text(scene, solver, error);
    if (!header) return false;
    uint64_t checksums[TXF_PARTS] = {0};
    entry entries[TXF_PARTS] = {0};
    txf_shared_file shared = {
        .ranks = ranks, .path = txf_path_join(folder, TXF_CHECKPOINT_NAME), .durable = true, .begin = begin};
    add_parts(&shared, solver, header, strlen(header), entries);
    entry last = add_values(&shared, "checksums", H5T_NATIVE_UINT64, TXF_PARTS, 1, checksums);
    if (txf_shared_file_create(&shared, error)) {
        for (txf_part part = 0; part < TXF_PARTS; part++)
            write_entry(&shared, &entries[part], &checksums[part], error);
        if (ranks->reduce(ranks, TXF_INTEGER_SUM, checksums, TXF_PARTS, error))
            write_entry(&shared, &last, &(uint64_t){0}, error);
        txf_shared_file_finish(&shared, error);
    }
    free(header);
    return error->status == TXF_OK;
}
