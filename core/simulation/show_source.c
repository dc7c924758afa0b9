#include "core/simulation/show_source.h"

#include <string.h>

#include "core/device/choose.h"
#include "core/device/dry_run.h"

static bool show_for(const txf_backend *backend, txf_context context, txf_make_kernels *make,
                     const void *subject, txf_error *error) {
    txf_device *real = backend->needs_device ? txf_device_choose(context.backends, backend->name,
                                                                 context.options.device, 0, error)
                                             : NULL;
    txf_dry_run dry_run;
    context.world = &txf_single_rank;
    context.options.blocks[0] = -1;
    context.device = txf_dry_run_open(&dry_run, backend, real, stdout);
    context.is_dry_run = true;
    bool ok = !error->status && make(subject, &context, error);
    txf_context_stop(&context);
    txf_device_close(real);
    return ok;
}

bool txf_show_source(const txf_context *context, txf_make_kernels *make, const void *subject,
                     txf_error *error) {
    const char *name = context->options.backend;
    bool each = strcmp(name, "auto") == 0, shown = false;
    for (const txf_backend *const *backend = context->backends; *backend && !error->status; backend++) {
        if (!each && strcmp(name, (*backend)->name) != 0) continue;
        txf_error cause = {0};
        shown = true;
        if (show_for(*backend, *context, make, subject, &cause)) continue;
        if (each && cause.status == TXF_NO_DEVICE)
            fprintf(stderr, "No %s: %s\n", (*backend)->name, cause.message);
        else
            *error = cause;
    }
    if (!shown) txf_device_choose(context->backends, name, NULL, 0, error); // its error lists the back ends
    return error->status == TXF_OK;
}
