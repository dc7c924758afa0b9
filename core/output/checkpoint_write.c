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
    for (txf_part part = 0; part < TXF_PART_HEADER; part++) {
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
    txf_header header = {
        .steps = solver->flow->steps,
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
        .has_tracer = scene->c->has_tracer,
        .traits = txf_scene_traits(scene),
        .steering = txf_steering_log(scene)};
    for (int i = 0; i < TXF_RECORDS; i++) header.records |= scene->setup.records[i] << i;
    json_t *root = json_pack(TXF_HEADER_MEMBERS(header.));
    char *text = json_dumps(root, JSON_INDENT(1));
    json_decref(root);
    if (!text) txf_error_set(error, TXF_FAILED, "cannot make the checkpoint's header");
    return text;
}

// What rank 0 writes alone.
typedef struct record {
    const char *name;
    hid_t type;
    int cells[3];
    const void *values;
    hid_t dataset;
} record;

static txf_box box_of(const record *r) { return txf_box_of_size(r->cells[0], r->cells[1], r->cells[2]); }

static hid_t create_lattice(hid_t file, const txf_solver *solver, txf_part part) {
    txf_lattice_part lattice = txf_lattice_part_of(solver, part);
    if (!lattice.field) return H5I_INVALID_HID;
    return txf_hdf_create_dataset(file, TXF_PART_NAMES[part], H5T_IEEE_F32LE,
                                  txf_box_from(lattice.whole, lattice.whole.lo).hi,
                                  txf_field_layout(lattice.field)->channels, H5P_DEFAULT);
}

static bool write_lattice(hid_t dataset, txf_lattice_part lattice, uint64_t *checksum, txf_error *error) {
    bool ok = true;
    TXF_EACH_SLAB(slab, lattice.own) {
        if (!ok || !lattice.field) break;
        float *values = txf_field_fetch(lattice.field, slab, error);
        ok = values &&
             txf_hdf_write_box(dataset, H5T_NATIVE_FLOAT, txf_box_from(slab, lattice.whole.lo), values);
        if (ok)
            *checksum +=
                txf_hash_cells(lattice.whole, slab, 0, txf_field_layout(lattice.field)->channels, values);
        free(values);
    }
    return ok;
}

// False with no error set is HDF5's failure.
static bool write_parts(const txf_shared_file *shared, const txf_solver *solver, const char *header,
                        int length, txf_error *error) {
    const txf_communicator *ranks = shared->ranks;
    uint64_t checksums[TXF_PARTS] = {0};
    record records[2 + 2 * TXF_SERIES] =
        {{TXF_PART_NAMES[TXF_PART_HEADER], H5T_NATIVE_UINT8, {length, 1, 1}, header, 0}},
                           *next = records + 1;
    for (int i = 0; i < TXF_SERIES; i++) {
        txf_series series = series_of(solver, i);
        const char *const *names = &TXF_PART_NAMES[TXF_PART_SERIES + 2 * i];
        *next++ = (record){names[0], H5T_NATIVE_INT64, {(int)series.count, 1, 1}, series.steps, 0};
        *next++ = (record){
            names[1], H5T_NATIVE_DOUBLE, {(int)series.width, (int)series.count, 1}, series.values, 0};
    }
    *next = (record){"checksums", H5T_NATIVE_UINT64, {TXF_PARTS, 1, 1}, checksums, 0};

    // All ranks make the structure together, before any can fail on its own.
    hid_t lattices[TXF_PART_HEADER];
    bool ok =
        txf_hdf_write_attribute(shared->file, "format", H5T_NATIVE_INT, 1, &(int){TXF_CHECKPOINT_FORMAT});
    for (txf_part part = 0; part < TXF_PART_HEADER; part++)
        lattices[part] = create_lattice(shared->file, solver, part);
    for (record *r = records; r < records + TXF_COUNT(records); r++)
        if (txf_box_cells(box_of(r)))
            r->dataset = txf_hdf_create_dataset(shared->file, r->name, r->type, r->cells, 1, H5P_DEFAULT);

    for (txf_part part = 0; part < TXF_PART_HEADER; part++)
        ok = ok && write_lattice(lattices[part], txf_lattice_part_of(solver, part), &checksums[part], error);
    ok = ok && ranks->reduce(ranks, TXF_INTEGER_SUM, checksums, TXF_PART_HEADER, error);
    for (int i = 0; ok && ranks->rank == 0 && i < TXF_COUNT(records); i++) {
        const record *r = &records[i];
        size_t bytes = txf_box_cells(box_of(r)) * H5Tget_size(r->type);
        if (TXF_PART_HEADER + i < TXF_PARTS)
            checksums[TXF_PART_HEADER + i] = txf_hash_bytes(r->values, bytes);
        ok = !bytes || txf_hdf_write_box(r->dataset, r->type, box_of(r), r->values);
    }
    return ok;
}

bool txf_checkpoint_write(const txf_scene *scene, txf_solver *solver, const char *folder, txf_error *error) {
    const txf_communicator *ranks = solver->site.ranks;
    char *header = txf_solver_examine(solver, error) ? header_text(scene, solver, error) : NULL;
    if (!header) return false;
    uint64_t length = ranks->rank == 0 ? strlen(header) : 0;
    txf_shared_file shared = {.ranks = ranks,
                              .path = txf_path_join(folder, TXF_CHECKPOINT_NAME),
                              .bytes = txf_checkpoint_bytes(solver) + (double)strlen(header),
                              .durable = true};
    if (ranks->reduce(ranks, TXF_INTEGER_SUM, &length, 1, error) && txf_shared_file_create(&shared, error))
        txf_shared_file_finish(&shared, write_parts(&shared, solver, header, (int)length, error), error);
    free(header);
    return error->status == TXF_OK;
}
