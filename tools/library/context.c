#include "tools/library/context.h"

#include "cluster/cluster.h"
#include "core/base/spelling.h"
#include "core/solver/subdomain.h"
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
    if (!context) return;
    txf_context_stop(context);
    txf_world_detach(context->world);
    free(context);
}

bool txf_context_is_ok(const txf_context *context, txf_error *error) {
    if (!context) return txf_fail(error, TXF_BAD_INPUT, "the context is NULL");
    return !error->status || context->world->agree(context->world, error);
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

static int word_or_auto(const char *word, const char *const *words, txf_error *error) {
    int index = word ? txf_word_index(word, words) : -1;
    if (word && index < 0)
        txf_error_set(error, TXF_BAD_INPUT, "unknown value '%s'; %s", word,
                      txf_word_advice(word, words).text);
    return index;
}

bool txf_context_set_storage(txf_context *context, const char *storage, const char *precision,
                             txf_error *error) {
    int chosen[] = {word_or_auto(storage, txf_storage_names, error),
                    word_or_auto(precision, txf_precision_names, error)};
    if (error->status || !txf_context_is_ok(context, error)) return false;
    context->options.storage = chosen[0];
    context->options.precision = chosen[1];
    return true;
}

txf_lattice *txf_lattice_create(txf_context *context, int cells_x, int cells_y, int cells_z,
                                txf_error *error) {
    return txf_context_is_ok(context, error)
               ? txf_context_lattice(context, (int[]){cells_x, cells_y, cells_z}, error)
               : NULL;
}
