#include "tools/bench/comparison.h"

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

static void write_row(FILE *file, const txf_comparison *c, txf_row at, const txf_entry *e) {
    const txf_compared_backend *compared = &c->backends[at.backend];
    const int *cells = c->cells[at.size];
    fprintf(file, "%s,%s,%s,%d,%d,%d,", compared->backend, txf_comparison_storage(c, at.storage),
            txf_precision_names[at.precision], cells[0], cells[1], cells[2]);
    const double numbers[] = {e->flow.median,     e->flow.min, e->flow.max,       e->flow.bytes,
                              e->copy.gigabytes,  e->share,    e->transfer.bytes, e->transfer.readback,
                              e->transfer.upload, e->compile,  e->memory,         e->difference};
    for (int i = 0; i < TXF_COUNT(numbers); i++) {
        if (isfinite(numbers[i])) fprintf(file, "%.8g", numbers[i]);
        fputc(',', file);
    }
    const char *texts[] = {compared->adapter.name, compared->adapter.driver, e->note};
    for (int i = 0; i < TXF_COUNT(texts); i++) {
        txf_text_to_csv(file, texts[i]);
        fputc(i + 1 < TXF_COUNT(texts) ? ',' : '\n', file);
    }
}

bool txf_comparison_write_csv(const txf_comparison *comparison, const char *path, txf_error *error) {
    FILE *file = txf_file_create(path, error);
    if (!file) return false;
    fputs("backend,storage,precision,cells_x,cells_y,cells_z,mlups,mlups_least,mlups_most,bytes_per_update,"
          "copy_gb_s,share_of_copy,transfer_bytes,readback_s,upload_s,compile_s,bytes_per_cell,difference,"
          "device,driver,note\n",
          file);
    txf_comparison_visit(file, comparison, write_row);
    return txf_file_close(file, path, error);
}
