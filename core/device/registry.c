#include "core/device/registry.h"

#include <stdlib.h>

#include "core/base/hash.h"

struct txf_owned {
    void *object;
    void (*destroy)(void *object);
    struct txf_owned *earlier;
};

void *txf_registry_own(txf_registry *registry, void *object, void (*destroy)(void *), txf_error *error) {
    struct txf_owned *owned = object ? txf_pool_allocate(&registry->pool, 1, sizeof *owned, error) : NULL;
    if (object && !owned) destroy(object);
    if (!owned) return NULL;
    *owned = (struct txf_owned){object, destroy, registry->owned};
    registry->owned = owned;
    return object;
}

void txf_registry_clear(txf_registry *registry) {
    for (; registry->owned; registry->owned = registry->owned->earlier)
        registry->owned->destroy(registry->owned->object);
    txf_pool_free(&registry->pool);
    registry->first = registry->last = NULL;
}

static void destroy_field(void *field) { txf_field_destroy(field); }

bool txf_registry_add(txf_registry *registry, txf_field **slot, txf_declaration spec, txf_error *error) {
    txf_declaration *kept = error->status ? NULL : txf_pool_allocate(&registry->pool, 1, sizeof *kept, error);
    if (!kept) return false;
    txf_field *field = txf_field_create(registry->device, &spec.layout, error);
    *slot = txf_registry_own(registry, txf_field_named(field, spec.name), destroy_field, error);
    if (!*slot || (spec.zeroed && !txf_field_fill(field, 0, error))) return false;
    *kept = spec;
    kept->slot = slot;
    if (!txf_box_cells(kept->whole)) {
        kept->own = kept->layout.box;
        kept->whole = registry->domain;
    }
    registry->last = *(registry->last ? &registry->last->next : &registry->first) = kept;
    return true;
}

txf_declaration *txf_registry_find(const txf_registry *registry, const char *name) {
    txf_declaration *d = registry->first;
    while (d && strcmp(d->name, name) != 0) d = d->next;
    return d;
}

txf_field **txf_registry_slot(const txf_registry *registry, const char *name) {
    const txf_declaration *d = name ? txf_registry_find(registry, name) : NULL;
    return d ? d->slot : NULL;
}

// Channel numbers continue from field to field, as if each had TXF_MAX_CHANNELS.
uint64_t txf_registry_hash(const txf_registry *registry, txf_error *error) {
    uint64_t hash = 0;
    int first = 0;
    for (const txf_declaration *d = registry->first; d; d = d->next) {
        if (!d->in_hash) continue;
        TXF_EACH_SLAB(slab, txf_box_intersect(d->layout.box, d->own)) {
            float *values = error->status ? NULL : txf_field_fetch(*d->slot, slab, error);
            if (values) hash += txf_hash_cells(registry->domain, slab, first, d->layout.channels, values);
            free(values);
        }
        first += TXF_MAX_CHANNELS;
    }
    return hash;
}

// ---- Passes

struct txf_pass {
    txf_pass_options options;
    txf_kernel *kernel;
};

static void destroy_kernel(void *kernel) { txf_kernel_destroy(kernel); }

txf_pass *txf_pass_create(txf_registry *registry, txf_pass_options options, txf_error *error) {
    txf_pass *pass = error->status ? NULL : txf_pool_allocate(&registry->pool, 1, sizeof *pass, error);
    if (!pass) return NULL;
    for (int i = 0; i < TXF_MAX_INPUTS && options.inputs[i]; i++)
        options.kernel.inputs[i] = *options.inputs[i];
    options.kernel.output = *options.output;
    txf_kernel *kernel = txf_kernel_create(registry->device, &options.kernel, error);
    *pass = (txf_pass){options, txf_registry_own(registry, kernel, destroy_kernel, error)};
    return pass->kernel ? pass : NULL;
}

bool txf_pass_run_region(const txf_pass *pass, txf_region region, const void *parameters, uint64_t seed,
                         txf_error *error) {
    if (error->status) return false;
    txf_launch launch = {
        .output = *pass->options.output, .region = region, .parameters = parameters, .seed = seed};
    for (int i = 0; i < TXF_MAX_INPUTS && pass->options.inputs[i]; i++)
        launch.inputs[i] = *pass->options.inputs[i];
    return txf_kernel_run(pass->kernel, &launch, error);
}

const txf_kernel *txf_pass_kernel(const txf_pass *pass) { return pass->kernel; }
