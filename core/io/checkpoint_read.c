#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/hash.h"
#include "core/base/hdf.h"
#include "core/base/spelling.h"
#include "core/geometry/voxelize.h"
#include "core/io/checkpoint_format.h"
#include "core/solver/state.h"

struct txf_checkpoint {
    txf_path path;
    hid_t file; // which each rank opens on its own
    uint64_t checksums[TXF_MAX_DATASETS];
    json_t *root;
    txf_header header;
    txf_storage storage;
    txf_nest nest;
    json_int_t mean_samples[TXF_MAX_LEVELS], first_batch[TXF_MAX_LEVELS];
};

static bool damaged(const txf_checkpoint *self, const char *part, txf_error *error) {
    return txf_fail(error, TXF_BAD_INPUT,
                    "%s is damaged or cut short (in its %s), so the run cannot be resumed from it",
                    self->path.text, part);
}

// Reads a whole dataset of at most `limit` values, which the caller frees.
static void *read_whole(const txf_checkpoint *self, const char *name, hid_t type, size_t limit, size_t *count,
                        txf_error *error) {
    hid_t dataset = H5Dopen2(self->file, name, H5P_DEFAULT);
    txf_box box = {0};
    int components;
    bool ok = txf_hdf_shape(dataset, box.hi, &components) && components == 1 && txf_box_cells(box) <= limit;
    *count = txf_box_cells(box);
    void *values = ok ? txf_allocate(*count, H5Tget_size(type), error) : NULL;
    ok = values && txf_hdf_read_box(dataset, type, box, values);
    H5Dclose(dataset);
    if (ok) return values;
    damaged(self, name, error);
    free(values);
    return NULL;
}

// 0 if the checkpoint has no such dataset.
static uint64_t checksum_of(const txf_checkpoint *self, const char *name) {
    for (size_t i = 0; i < json_array_size(self->header.datasets) && i < TXF_MAX_DATASETS; i++) {
        const char *listed = json_string_value(json_array_get(self->header.datasets, i));
        if (listed && strcmp(listed, name) == 0) return self->checksums[i];
    }
    return 0;
}

static void *read_checked(const txf_checkpoint *self, const char *name, uint64_t checksum, hid_t type,
                          size_t limit, size_t *count, txf_error *error) {
    void *values = read_whole(self, name, type, limit, count, error);
    if (values && txf_hash_bytes(values, *count * H5Tget_size(type)) == checksum) return values;
    damaged(self, name, error);
    free(values);
    return NULL;
}

static bool unpack_levels(txf_checkpoint *self) {
    self->mean_samples[0] = self->header.mean_samples;
    self->first_batch[0] = self->header.first_batch;
    for (size_t i = 0; i < json_array_size(self->header.levels); i++, self->nest.count++)
        if (i + 1 == TXF_MAX_LEVELS ||
            json_unpack(json_array_get(self->header.levels, i),
                        TXF_LEVEL_MEMBERS(&self->nest.boxes[i], &self->mean_samples[i + 1],
                                          &self->first_batch[i + 1])) != 0)
            return false;
    return true;
}

static bool read_header(txf_checkpoint *self, txf_error *error) {
    int format = 0;
    if (!txf_hdf_read_attribute(self->file, "format", H5T_NATIVE_INT, 1, &format) || format < 1)
        return damaged(self, "structure", error);
    if (format > TXF_CHECKPOINT_FORMAT)
        return txf_fail(error, TXF_BAD_INPUT,
                        "%s has format %d, and this texelflow reads up to %d; use a newer one",
                        self->path.text, format, TXF_CHECKPOINT_FORMAT);

    size_t count;
    uint64_t *checksums = read_whole(self, "checksums", H5T_NATIVE_UINT64, TXF_MAX_DATASETS, &count, error);
    if (!checksums) return false;
    memcpy(self->checksums, checksums, count * sizeof *checksums);
    free(checksums);

    char *text = read_checked(self, "header", self->checksums[txf_header_checksum_index(format)],
                              H5T_NATIVE_UINT8, 1 << 30, &count, error);
    if (text) self->root = json_loadb(text, count, 0, NULL);
    free(text);
    txf_header_migrate(self->root, format);
    if (json_unpack(self->root, TXF_HEADER_MEMBERS(&self->header.)) != 0 || !unpack_levels(self))
        return damaged(self, "header", error);
    int storage = txf_word_index(self->header.storage, txf_storage_names);
    self->storage = (txf_storage)storage;
    return (storage >= 0 && txf_checkpoint_precision(self) >= 0) || damaged(self, "header", error);
}

txf_checkpoint *txf_checkpoint_open(const char *folder, txf_error *error) {
    txf_checkpoint *self = txf_allocate(1, sizeof *self, error);
    if (!self) return NULL;
    self->path = txf_path_join(folder, TXF_CHECKPOINT_NAME);
    if (access(self->path.text, R_OK) != 0)
        txf_error_set(
            error, TXF_BAD_INPUT,
            "cannot resume from %s: %s. Give the run's folder with --out, or start anew without --resume",
            self->path.text, strerror(errno));
    self->file = txf_hdf_open(self->path.text);
    if (!error->status && read_header(self, error)) return self;
    txf_checkpoint_close(self);
    return NULL;
}

void txf_checkpoint_close(txf_checkpoint *checkpoint) {
    if (!checkpoint) return;
    json_decref(checkpoint->root);
    H5Fclose(checkpoint->file);
    free(checkpoint);
}

int txf_checkpoint_precision(const txf_checkpoint *checkpoint) {
    return txf_word_index(checkpoint->header.precision, txf_precision_names);
}

txf_earlier_case txf_checkpoint_case(const txf_checkpoint *checkpoint) {
    const txf_header *header = &checkpoint->header;
    txf_earlier_case earlier = {header->frame,
                                checkpoint->nest,
                                header->surroundings,
                                header->spin_up,
                                header->average_from,
                                header->probe_every,
                                .has_tracer = header->has_tracer};
    txf_signature_numbers(header->signature, "fluid.turbulence", 1, &earlier.smagorinsky);
    txf_signature_numbers(header->signature, "wind.gusts.period", 1, &earlier.gust_period);
    for (size_t i = 0; i < json_array_size(header->statistics); i++) {
        const char *name = json_string_value(json_array_get(header->statistics, i));
        int statistic = name ? txf_statistic_named(name) : -1;
        if (statistic >= 0) earlier.statistics[statistic] = true;
    }
    return earlier;
}

// ---- The solid cells

static uint64_t hash_of(const txf_spans *cells, txf_box domain) {
    uint64_t hash = 0;
    txf_box plan = txf_box_footprint(cells->box);
    TXF_EACH_CELL(p, plan) {
        for (txf_span_column s = txf_spans_at(cells, p[0], p[1]); s.first < s.end; s.first++)
            for (int z = s.first->lo; z < s.first->hi; z++)
                hash += txf_solid_cell_hash(domain, (int[]){p[0], p[1], z});
    }
    return hash;
}

// A solid cell's state is all zeros. So is that of air which has never moved.
static bool find_cells_at_rest(const txf_checkpoint *self, const txf_setup *setup, txf_spans *cells,
                               txf_error *error) {
    txf_subdomain subdomain = txf_subdomain_make(setup, &txf_single_rank, NULL, self->storage);
    txf_box domain = subdomain.domain.box, stored = txf_subdomain_fluid_extent(&subdomain);
    size_t channels = (size_t)txf_state_channels(self->storage);
    float *values = txf_allocate(txf_box_cells(txf_slab_from(domain, 0)) * channels, sizeof *values, error);
    hid_t dataset = H5Dopen2(self->file, "state", H5P_DEFAULT);
    int size[3], components;
    bool ok = values && txf_hdf_shape(dataset, size, &components) && components == (int)channels;
    TXF_EACH_SLAB(slab, domain) {
        ok = ok && txf_hdf_read_box(dataset, H5T_NATIVE_FLOAT, txf_box_from(slab, stored.lo), values);
        const float *next = values;
        TXF_EACH_CELL(cell, slab) {
            bool at_rest = ok;
            for (size_t i = 0; ok && i < channels; i++) at_rest &= *next++ == 0;
            if (at_rest) txf_spans_add(cells, cell[0], cell[1], cell[2], cell[2] + 1);
        }
    }
    H5Dclose(dataset);
    free(values);
    return (ok || damaged(self, "state", error)) && txf_spans_merge(cells, error);
}

// Whether a stored solid cell is not adjacent to any of the case's, which rounding alone cannot explain.
static bool has_strays(const txf_spans *stored, const txf_spans *cells) {
    TXF_EACH_CELL(cell, stored->box) {
        txf_box box = txf_box_of_cell(cell);
        if (txf_spans_meet(stored, box) && !txf_spans_meet(cells, txf_box_grow(box, 1))) return true;
    }
    return false;
}

static bool refuse_geometry(const txf_model *model, txf_error *error) {
    return txf_model_refuse(model, "geometry", error,
                            "this is not as it was in the checkpoint's run. " TXF_RESUME_REMEDY);
}

bool txf_checkpoint_adopt_solids(const txf_checkpoint *checkpoint, txf_model *model,
                                 const txf_communicator *ranks, txf_solid_stats *stats, txf_error *error) {
    txf_case *c = model->c;
    const txf_header *header = &checkpoint->header;
    uint64_t hash = strtoull(header->solid_hash + (header->solid_hash[0] == '#'), NULL, 16);
    if (hash == model->solid_hash) return true;
    if (!txf_model_match(model, header->signature, error)) return false;
    if (c->nest.count) return refuse_geometry(model, error);
    txf_box domain = txf_frame_box(&c->frame);
    txf_spans cells = {0};
    if (find_cells_at_rest(checkpoint, &model->setup, &cells, error) && hash_of(&cells, domain) != hash) {
        txf_spans_free(&cells);
        txf_solids_at_centres(c->solids, &cells, error);
    }
    if (c->geometry.shape_count && !c->geometry.voxels && hash_of(&cells, domain) == hash &&
        (c->geometry_note_count || !has_strays(&cells, &c->solids->cells))) {
        txf_solids_adopt(c->solids, &cells);
        txf_case_warn(c, "the run goes on among the solid cells that it began with; a new run would make "
                         "others of this geometry");
    } else {
        refuse_geometry(model, error);
    }
    txf_spans_free(&cells);
    return !error->status && txf_model_measure_solids(model, ranks, stats, error);
}

bool txf_checkpoint_match(const txf_checkpoint *checkpoint, txf_model *model, txf_error *error) {
    const txf_header *header = &checkpoint->header;
    const txf_setup *setup = &model->setup;
    double now = txf_model_time_at(model, header->steps);
    txf_earlier_case earlier = txf_checkpoint_case(checkpoint);
    if (!txf_model_match(model, header->signature, error) ||
        !txf_steering_restore(model, header->steering, header->steps, error))
        return false;
    if (header->steps > model->steps)
        return txf_model_refuse(model, "time.duration", error, "the checkpoint is already at %g s", now);
    for (txf_statistic s = 0; s < TXF_STATISTICS; s++) {
        bool with_means = !txf_statistics[s].of_whole_run;
        bool deferred =
            with_means && setup->mean_from >= header->steps && setup->mean_from != header->mean_from;
        bool unsampled =
            with_means ? !header->mean_samples : !header->plume_begun && !json_array_size(header->scalars);
        if (setup->statistics[s] && !earlier.statistics[s] && !deferred && !unsampled)
            return txf_model_refuse(model, "output.fields", error,
                                    "the checkpoint's run did not keep %s, which cannot start halfway",
                                    txf_statistics[s].name);
    }
    if (!setup->mean_stride || setup->mean_from == header->mean_from || setup->mean_from >= header->steps)
        return true;
    if (header->mean_from < 0)
        return txf_model_refuse(model, "time.average_from", error,
                                "the checkpoint's run kept no means, so they can start no earlier than %g s",
                                now);
    return txf_model_refuse(
        model, "time.average_from", error,
        "the checkpoint's means start at %g s. Keep that, or start new ones at %g s or later",
        header->average_from, now);
}

// ---- Restoring

// Converts cells between moment and population storage. In both, a solid cell is all zeros.
static bool write_converted(txf_field *state, txf_box slab, const float *values, txf_storage from,
                            txf_storage to, txf_error *error) {
    size_t cells = txf_box_cells(slab), old = (size_t)txf_state_channels(from),
           channels = (size_t)txf_state_channels(to);
    float *converted = txf_allocate(cells * channels, sizeof *converted, error);
    for (size_t i = 0; converted && i < cells; i++)
        txf_state_encode(to, txf_state_decode(from, values + i * old), false, converted + i * channels);
    bool ok = converted && txf_field_write(state, slab, converted, error);
    free(converted);
    return ok;
}

static bool read_field(const txf_checkpoint *self, const txf_subdomain *subdomain,
                       const txf_declaration *field, txf_error *error) {
    txf_dataset_name stored_as = txf_checkpoint_dataset(field, subdomain->setup->level.number);
    const char *name = stored_as.text;
    if (!checksum_of(self, name) && H5Lexists(self->file, name, H5P_DEFAULT) <= 0 && !field->in_hash)
        return true; // the field is new in this run
    bool converts = strcmp(field->in_checkpoint, "state") == 0 && self->storage != subdomain->storage;
    int channels = converts ? txf_state_channels(self->storage) : field->layout.channels, cells[3], stored;
    float *values = txf_allocate(
        txf_box_cells(txf_slab_from(field->own, field->own.lo[2])) * (size_t)channels, sizeof *values, error);
    hid_t dataset = H5Dopen2(self->file, name, H5P_DEFAULT);
    uint64_t checksum = 0;
    bool ok = values && txf_hdf_shape(dataset, cells, &stored) && stored == channels;
    TXF_EACH_SLAB(slab, field->own) {
        ok = ok && txf_hdf_read_box(dataset, H5T_NATIVE_FLOAT, txf_box_from(slab, field->whole.lo), values) &&
             (converts ? write_converted(*field->slot, slab, values, self->storage, subdomain->storage, error)
                       : txf_field_write(*field->slot, slab, values, error));
        if (ok) checksum += txf_hash_cells(field->whole, slab, 0, channels, values);
    }
    H5Dclose(dataset);
    free(values);
    const txf_communicator *ranks = subdomain->ranks;
    return (ok && ranks->reduce(ranks, TXF_INTEGER_SUM, &checksum, 1, error) &&
            checksum == checksum_of(self, name)) ||
           damaged(self, name, error);
}

static bool read_series(const txf_checkpoint *self, const txf_solver *solver, txf_series_kind kind,
                        txf_error *error) {
    txf_series *series = txf_solver_series(solver, kind);
    size_t samples = (size_t)self->header.samples[kind], step_count = 0, value_count = 0;
    if (!series || !samples) return true;
    const char *const *names = TXF_SERIES_DATASETS[kind];
    int64_t *steps = read_checked(self, names[0], checksum_of(self, names[0]), H5T_NATIVE_INT64, samples,
                                  &step_count, error);
    double *values = read_checked(self, names[1], checksum_of(self, names[1]), H5T_NATIVE_DOUBLE,
                                  samples * series->width, &value_count, error);
    bool ok = (steps && values && step_count == samples && value_count == samples * series->width) ||
              damaged(self, names[0], error);
    for (size_t i = 0; ok && i < samples; i++) {
        double *row = txf_series_add(series, steps[i], error);
        if (row) memcpy(row, values + i * series->width, series->width * sizeof *row);
        ok = row != NULL;
    }
    free(values);
    free(steps);
    return ok;
}

bool txf_checkpoint_restore(const txf_checkpoint *checkpoint, txf_solver *solver, txf_error *error) {
    const txf_header *header = &checkpoint->header;
    bool same_means = txf_solver_subdomain(solver)->setup->mean_from == header->mean_from;
    txf_solver_counters counters = {
        header->steps, .plumes = {{header->plume_time, header->plume_begun, header->released, header->left}}};
    for (int i = 1, begun = 0; i < txf_setup_scalars(txf_solver_subdomain(solver)->setup); i++) {
        txf_plume_history *h = &counters.plumes[i];
        if (json_unpack(json_array_get(header->scalars, (size_t)i - 1),
                        TXF_SCALAR_MEMBERS(&begun, &h->released, &h->left)) != 0)
            return damaged(checkpoint, "header", error);
        h->time = header->plume_time;
        h->begun = begun;
    }
    for (int i = 0; i <= checkpoint->nest.count; i++) {
        counters.mean_samples[i] = same_means ? checkpoint->mean_samples[i] : 0;
        counters.first_batch[i] = same_means ? checkpoint->first_batch[i] : 1;
    }
    txf_solver_set_counters(solver, &counters);
    for (const txf_solver *level = solver; level; level = txf_solver_coarser(level))
        for (const txf_declaration *d = txf_solver_registry(level)->first; d; d = d->next)
            if (txf_is_checkpointed(d) && !read_field(checkpoint, txf_solver_subdomain(level), d, error))
                return false;
    for (txf_series_kind kind = 0; kind < TXF_SERIES_KINDS; kind++)
        if (!read_series(checkpoint, solver, kind, error)) return false;
    return txf_solver_restart(solver, &counters, error);
}
