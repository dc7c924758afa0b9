// A user's lattice: named fields and parameters, and kernels compiled at run time. texelflow.h has the API.
#pragma once

#include "core/parallel/halo.h"

enum { TXF_MAX_PARAMETERS = 64, TXF_MAX_USER_KERNELS = 512, TXF_MAX_GHOST = 4 };

typedef struct txf_user_field {
    const char *name, *macro; // kernels use the macro, which is the name in capitals
    txf_border faces[3][2];   // boundary conditions, by axis and side
    txf_domain domain;
    txf_field *now;
    txf_field *spare; // ping-pong buffer, if a kernel both reads and writes the field
    bool stale;       // its ghost cells are out of date

    // Made when first needed:
    txf_halo *halo;
    txf_pass *border, *reduction;
} txf_user_field;

typedef struct txf_user_kernel {
    txf_pass *pass;
    txf_user_field *reads[TXF_MAX_INPUTS], *writes;
    bool swaps;
} txf_user_kernel;

struct txf_lattice {
    txf_registry registry;
    const txf_communicator *ranks; // owned, if it is a team
    txf_box box, block;            // the domain, and this rank's subdomain
    double bytes;                  // of its fields on this rank

    int field_count, parameter_count, kernel_count;
    txf_user_field fields[TXF_MAX_FIELDS];
    const char *parameter_names[TXF_MAX_PARAMETERS];
    float parameters[TXF_MAX_PARAMETERS]; // the first is "step"
    txf_user_kernel kernels[TXF_MAX_USER_KERNELS];
    txf_field *partial_totals;
};

bool txf_lattice_check_size(const int cells[3], txf_error *error);

// `ranks` must have subdomains: a team, or txf_single_rank.
txf_lattice *txf_lattice_make(txf_device *device, const txf_communicator *ranks, const int cells[3],
                              txf_error *error);

// Checks for an error at the start or the end of a call, and propagates it to the other ranks.
bool txf_lattice_is_ok(const txf_lattice *lattice, txf_error *error);

// NULL if there is no field of that name, or after an error.
txf_user_field *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error);

// Declares a field of zeros, if the device has room for it.
bool txf_lattice_declare(txf_lattice *lattice, txf_field **slot, txf_declaration spec, txf_error *error);

// txf_lattice_add_kernel for text that txf_subset_translate has returned.
int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_user_field *writes, txf_error *error);

// Updates the ghost cells if they are stale.
bool txf_user_field_refresh(txf_lattice *lattice, txf_user_field *field, txf_error *error);

static inline const txf_layout *txf_user_field_layout(const txf_user_field *field) {
    return txf_field_layout(field->now);
}
