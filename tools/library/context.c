#include "tools/library/context.h"

#include <stdlib.h>

#include "cluster/cluster.h"

#include "tools/library/backends.h"

// The other ranks have stopped responding, so the job is aborted before the caller could print the error.
static void on_abort(const txf_error *error) { fprintf(stderr, "texelflow: %s\n", error->message); }

txf_context *txf_context_open(const char *backend, const char *device, txf_error *error) {
    txf_context *context = error->status ? NULL : txf_allocate(1, sizeof *context, error);
    if (!context) return NULL;
    *context = (txf_context){txf_backends, txf_world_attach(on_abort, error),
                             .options = {backend, device, -1, -1, {-1}}};
    if (context->world && txf_context_start(context, error)) return context;
    txf_context_close(context);
    return NULL;
}

void txf_context_close(txf_context *context) {
    if (!context || (context->device && !txf_device_check_thread(context->device, &(txf_error){0}))) return;
    txf_context_stop(context);
    txf_world_detach(context->world);
    free(context);
}

bool txf_context_is_ok(const txf_context *context, txf_error *error) {
    if (!context) return txf_fail(error, TXF_BAD_INPUT, "the context is NULL");
    return txf_device_check_thread(context->device, error) &&
           (!error->status || context->world->agree(context->world, error));
}

const char *txf_context_backend(const txf_context *context) {
    return context ? txf_backend_name(txf_device_adapter(context->device)->backend) : "";
}

const char *txf_context_device(const txf_context *context) {
    return context ? txf_device_adapter(context->device)->name : "";
}

int txf_context_rank(const txf_context *context) { return context ? context->world->rank : 0; }

bool txf_context_finish(txf_context *context, txf_error *error) {
    return txf_context_is_ok(context, error) && txf_device_finish(context->device, error);
}

txf_lattice *txf_lattice_create(txf_context *context, int cells_x, int cells_y, int cells_z,
                                txf_error *error) {
    return txf_context_is_ok(context, error)
               ? txf_context_lattice(context, (int[]){cells_x, cells_y, cells_z}, error)
               : NULL;
}
