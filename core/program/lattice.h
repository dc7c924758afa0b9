// A user's lattice: named fields and parameters, and kernels that are compiled from their text. texelflow.h
// has the public side. This is what the files of this folder, and the command, share.
#pragma once

#include "core/base/pool.h"
#include "core/parallel/halo.h"

enum { TXF_MAX_PARAMETERS = 64, TXF_MAX_USER_KERNELS = 512, TXF_MAX_GHOST = 4 };

// A field as the user knows it.
typedef struct txf_user_field {
    const char *name, *macro; // the second is how kernels name it
    txf_border faces[3][2];
    txf_domain domain;
    txf_field *now;
    txf_field *spare; // if a kernel both reads and writes it: the two change places after each run
    bool stale;       // its ghosts are older than its cells

    // Made when first needed:
    txf_halo *halo;
    txf_pass *border, *reduction;
} txf_user_field;

// A kernel with its fields.
typedef struct txf_user_kernel {
    txf_pass *pass;
    txf_user_field *reads[TXF_MAX_INPUTS], *writes;
    bool swaps;
} txf_user_kernel;

struct txf_lattice {
    txf_registry registry;
    const txf_communicator *ranks; // which it frees if they are a team
    txf_box box, block;
    double bytes; // of its fields on this rank

    int field_count, parameter_count, kernel_count;
    txf_user_field fields[TXF_MAX_FIELDS];
    const char *parameter_names[TXF_MAX_PARAMETERS];
    float parameters[TXF_MAX_PARAMETERS]; // the first is "step"
    txf_user_kernel kernels[TXF_MAX_USER_KERNELS];
    txf_field *partial_totals;
};

bool txf_lattice_check_size(const int cells[3], txf_error *error);

// On ranks that have blocks.
txf_lattice *txf_lattice_make(txf_device *device, const txf_communicator *ranks, const int cells[3],
                              txf_error *error);

// Whether a call may begin, or has ended well. A failure is passed on to the other ranks.
bool txf_lattice_is_ok(const txf_lattice *lattice, txf_error *error);

// NULL if there is none of that name, or the lattice is not sound.
txf_user_field *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error);

// Declares a field of zeros, if the device has room for it.
bool txf_lattice_declare(txf_lattice *lattice, txf_field **slot, txf_declaration declaration,
                         txf_error *error);

// txf_lattice_add_kernel for a text that subset.h has passed.
int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_user_field *writes, txf_error *error);

bool txf_user_field_refresh(txf_lattice *lattice, txf_user_field *variable, txf_error *error);

static inline const txf_layout *txf_user_field_layout(const txf_user_field *variable) {
    return txf_field_layout(variable->now);
}
