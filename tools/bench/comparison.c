// The comparison as tables.
#include "tools/bench/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/escape.h"
#include "core/base/file.h"

void txf_comparison_visit(FILE *file, const txf_comparison *c, txf_entry_visit *visit) {
    for (txf_row at = {0}; at.backend < c->backend_count; at.backend++)
        for (at.storage = 0; at.storage < 2; at.storage++)
            for (at.precision = 0; at.precision < 2; at.precision++)
                for (at.size = 0; at.size < c->size_count; at.size++) {
                    const txf_entry *entry =
                        &c->backends[at.backend].entries[at.storage][at.precision][at.size];
                    if (entry->tried) visit(file, c, at, entry);
                }
}

const char *txf_comparison_flags(const txf_comparison *c, int backend) {
    bool is_built_in = backend == c->backend_count - 1 && c->subject != TXF_OF_PROGRAM;
    return is_built_in ? c->provenance.flags : txf_backend_flags(c->backends[backend].adapter.backend);
}

static void write_key(FILE *file, const txf_comparison *c, txf_row at) {
    const int *cells = c->cells[at.size];
    fprintf(file, "%s,%s,%s,%d,%d,%d,", c->backends[at.backend].backend,
            txf_comparison_storage(c, at.storage), txf_precision_names[at.precision], cells[0], cells[1],
            cells[2]);
}

static void write_numbers(FILE *file, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (isfinite(numbers[i])) fprintf(file, "%.8g", numbers[i]);
        fputc(',', file);
    }
}

static void write_texts(FILE *file, const char *const *texts) {
    for (; *texts; texts++) {
        txf_text_to_csv(file, *texts);
        fputc(',', file);
    }
}

static void write_result(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *e) {
    const txf_adapter *adapter = &c->backends[at.backend].adapter;
    const txf_provenance *p = &c->provenance;
    const double speeds[] = {e->flow.median,     e->flow.min, e->flow.max,       e->flow.bytes,
                             e->copy.gigabytes,  e->share,    e->transfer.bytes, e->transfer.readback,
                             e->transfer.upload, e->compile,  e->memory,         e->difference};
    const double more[] = {
        e->flow.low,    e->flow.high,     e->largest_difference, e->trip.steps ? e->trip.steps : (double)NAN,
        e->trip.upload, e->trip.readback, e->trip.total,         e->break_even};
    write_key(file, c, at);
    write_numbers(file, speeds, TXF_COUNT(speeds));
    write_texts(file, (const char *[]){adapter->name, adapter->driver, e->note, NULL});
    write_numbers(file, more, TXF_COUNT(more));
    write_texts(file, (const char *[]){txf_version(), p->date, p->processor,
                                       txf_comparison_flags(c, at.backend), NULL});
    fprintf(file, "%016" PRIx64 "\n", p->kernel_hash);
}

static void write_timings(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *e) {
    for (int i = 0; e->timing.steps && i < TXF_TIMINGS; i++) {
        write_key(file, c, at);
        fprintf(file, "%d,%d,%.8g\n", i + 1, e->timing.steps, e->timing.runs[i]);
    }
}

static void write_kernels(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *e) {
    for (const txf_kernel_time *k = e->profile.kernels; k < e->profile.kernels + e->profile.count; k++) {
        write_key(file, c, at);
        txf_text_to_csv(file, k->name);
        fprintf(file, ",%.6g,%.6g\n", k->launches, k->seconds);
    }
}

const char *const txf_comparison_files[] = {"compare.csv", "compare_timings.csv", "compare_kernels.csv",
                                            "compare.html", NULL};

bool txf_comparison_write_tables(const txf_comparison *comparison, const char *folder, txf_error *error) {
    static const struct {
        txf_entry_visit *write;
        const char *columns;
    } TABLES[] = {
        {write_result,
         "mlups,mlups_least,mlups_most,bytes_per_update,copy_gb_s,share_of_copy,transfer_bytes,"
         "readback_s,upload_s,compile_s,bytes_per_cell,difference,device,driver,note,mlups_low,mlups_high,"
         "largest_difference,trip_steps,trip_upload_s,trip_readback_s,trip_s,break_even_steps,version,date,"
         "processor,flags,kernel_hash"},
        {write_timings, "timing,steps,step_s"},
        {write_kernels, "kernel,launches,time_s"},
    };
    for (int i = 0; i < TXF_COUNT(TABLES); i++) {
        txf_path path = txf_path_join(folder, txf_comparison_files[i]);
        FILE *file = txf_file_create(path.text, error);
        if (!file) return false;
        fprintf(file, "backend,storage,precision,cells_x,cells_y,cells_z,%s\n", TABLES[i].columns);
        txf_comparison_visit(file, comparison, TABLES[i].write);
        if (!txf_file_close(file, path.text, error)) return false;
    }
    return true;
}
