// The field registry of a solver or a user's program. Each field is declared once, and checkpoints, hashes
// and writers iterate over the declarations. The registry also owns the kernels and halos of those fields.
//
// A field is identified by its slot: its owner's pointer to it. Ping-pong swaps two slots' fields, and all
// that is bound to a slot follows. After an error these functions do nothing, so many calls need one check.
#pragma once

#include "core/base/pool.h"
#include "core/device/device.h"

enum { TXF_MAX_FIELDS = 64 }; // per file

typedef struct txf_declaration {
    const char *name, *unit; // the unit may be NULL
    txf_layout layout;
    bool zeroed; // otherwise it starts as NaN

    bool in_hash, in_output;
    const char *in_checkpoint; // the name of its dataset there, or NULL
    const int64_t *samples;    // of a statistic: its sample count; the field has no data while that is 0
    txf_box own, whole;        // cells in files, of this rank and of all; by default its box and the domain

    // Set by the registry:
    txf_field **slot;
    struct txf_declaration *next;
} txf_declaration;

// Initialise `device` and `domain`, and zero the rest. Do not move it.
typedef struct txf_registry {
    txf_device *device;
    txf_box domain;

    txf_declaration *first, *last;
    txf_pool pool; // for the structs that hold slots
    struct txf_owned *owned;
} txf_registry;

// Creates a field in a slot, which must live as long as the registry.
bool txf_registry_add(txf_registry *registry, txf_field **slot, txf_declaration spec, txf_error *error);

// The first field of that name, and its slot; NULL if there is none.
txf_declaration *txf_registry_find(const txf_registry *registry, const char *name);
txf_field **txf_registry_slot(const txf_registry *registry, const char *name);

// Takes ownership of an object, and returns it. Objects are destroyed in reverse order. Accepts NULL.
void *txf_registry_own(txf_registry *registry, void *object, void (*destroy)(void *), txf_error *error);
void txf_registry_clear(txf_registry *registry);

// This rank's part of the state hash, which is a sum over the ranks.
uint64_t txf_registry_hash(const txf_registry *registry, txf_error *error);

// ---- Passes: kernels that are bound to slots. This is how everything above the device layer runs a kernel.

typedef struct txf_pass txf_pass;

typedef struct txf_pass_options {
    txf_kernel_options kernel;          // its inputs and output are taken from the slots below
    txf_field **inputs[TXF_MAX_INPUTS]; // the list ends at the first NULL
    txf_field **output;
} txf_pass_options;

txf_pass *txf_pass_create(txf_registry *registry, txf_pass_options options, txf_error *error);
const txf_kernel *txf_pass_kernel(const txf_pass *pass);

// Computes a region of the output from the fields now in the slots. `seed` is for stochastic rounding.
bool txf_pass_run_region(const txf_pass *pass, txf_region region, const void *parameters, uint64_t seed,
                         txf_error *error);

static inline bool txf_pass_run(const txf_pass *pass, txf_box box, const void *parameters, txf_error *error) {
    return txf_pass_run_region(pass, txf_region_of(box), parameters, 0, error);
}

static inline void txf_swap_fields(txf_field **a, txf_field **b) {
    txf_field *first = *a;
    *a = *b;
    *b = first;
}
