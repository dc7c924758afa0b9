// A user's lattice: named fields and parameters, and kernels that are compiled from their text. texelflow.h
// has the public side. This is what the files of this folder, and the command, share.
#pragma once

#include "core/base/pool.h"
#include "core/device/halo.h"

enum { TXF_MAX_VARIABLES = 64, TXF_MAX_PARAMETERS = 64, TXF_MAX_STAGES = 512, TXF_MAX_GHOST = 4 };

// A field as the user knows it.
typedef struct txf_variable {
    const char *name, *macro; // the second is how kernels name it
    txf_border faces[3][2];
    txf_domain domain;
    txf_field *now;
    txf_field *spare; // if a kernel both reads and writes it: the two change places after each run
    bool stale;       // its ghosts are older than its cells

    // Made when first needed:
    txf_halo *halo;
    txf_kernel *border, *fold;
} txf_variable;

// A kernel with its fields.
typedef struct txf_stage {
    txf_kernel *kernel;
    txf_variable *reads[TXF_MAX_INPUTS], *writes;
    bool swaps;
} txf_stage;

struct txf_lattice {
    txf_device *device;
    const txf_communicator *ranks;
    bool (*disband)(const txf_communicator *ranks, txf_error *error); // NULL unless the ranks are its own
    txf_box box, block;
    double bytes; // of its fields on this rank
    txf_pool pool;

    int variable_count, parameter_count, stage_count;
    txf_variable variables[TXF_MAX_VARIABLES];
    const char *parameter_names[TXF_MAX_PARAMETERS];
    float parameters[TXF_MAX_PARAMETERS]; // the first is "step"
    txf_stage stages[TXF_MAX_STAGES];
    txf_field *folded;
};

bool txf_lattice_check_size(const int cells[3], txf_error *error);

// On ranks that have blocks.
txf_lattice *txf_lattice_make(txf_device *device, const txf_communicator *ranks, const int cells[3],
                              txf_error *error);

// Whether a call may begin, or has ended well. A failure is passed on to the other ranks.
bool txf_lattice_sound(const txf_lattice *lattice, txf_error *error);

// NULL if there is none of that name, or the lattice is not sound.
txf_variable *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error);

// A field that counts against the device's memory.
txf_field *txf_lattice_allocate(txf_lattice *lattice, const txf_layout *layout, const char *name,
                                txf_error *error);

// txf_lattice_add_kernel for a text that subset.h has passed.
int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_variable *writes, txf_error *error);

bool txf_variable_refresh(txf_lattice *lattice, txf_variable *variable, txf_error *error);

static inline const txf_layout *txf_variable_layout(const txf_variable *variable) {
    return txf_field_layout(variable->now);
}
