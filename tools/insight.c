#include "tools/insight.h"

#include <string.h>

#include "core/device/paper.h"
#include "core/output/sheet.h"
#include "tools/library/backends.h"

static bool show_for(const txf_backend *backend, const txf_options *options, txf_rehearsal *rehearse,
                     const void *subject, txf_error *error) {
    txf_device *real = backend->asks_driver
                           ? txf_device_choose(txf_backends, backend->name, options->device, 0, error)
                           : NULL;
    txf_paper paper;
    bool ok = !error->status && rehearse(subject, txf_paper_open(&paper, backend, real, stdout), error);
    txf_device_close(real);
    return ok;
}

bool txf_show_source(const txf_options *options, txf_rehearsal *rehearse, const void *subject,
                     txf_error *error) {
    bool each = strcmp(options->backend, "auto") == 0, shown = false;
    for (const txf_backend *const *backend = txf_backends; *backend && !error->status; backend++) {
        if (!each && strcmp(options->backend, (*backend)->name) != 0) continue;
        txf_error cause = {0};
        shown = true;
        if (show_for(*backend, options, rehearse, subject, &cause)) continue;
        if (each && cause.status == TXF_NO_DEVICE)
            fprintf(stderr, "No %s: %s\n", (*backend)->name, cause.message);
        else
            *error = cause;
    }
    if (!shown) txf_device_choose(txf_backends, options->backend, NULL, 0, error); // which says what there is
    return error->status == TXF_OK;
}

void txf_trace_step(const txf_options *options, txf_device *device, int64_t taken) {
    if (!options->trace || taken > 1) return;
    puts(taken ? "" : "\nThe first step:");
    txf_device_trace(device, taken ? NULL : stdout);
}

bool txf_trace_textures(const txf_options *options, const txf_communicator *ranks, txf_field *field,
                        const char *folder, txf_error *error) {
    if (options->trace && field && ranks->rank == 0) txf_textures_write(field, folder, error);
    return ranks->agree(ranks, error);
}
