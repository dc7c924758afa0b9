// A user's lattice: named fields and parameters, and kernels compiled at run time. texelflow.h has the API.
#pragma once

#include "core/language/language.h"
#include "core/parallel/box_copy.h"
#include "core/parallel/halo.h"

enum { TXF_MAX_USER_KERNELS = 512, TXF_MAX_GHOST = 4, TXF_MAX_SIDE = 1 << 23, TXF_MAX_UNCHECKED = 256 };

typedef struct txf_user_field {
    const char *name;
    const txf_communicator *ranks; // the lattice's, or txf_single_rank if every rank holds all of it
    txf_border faces[3][2];        // boundary conditions, by axis and side
    txf_domain domain;
    txf_box own; // the cells that this rank answers for: none but on rank 0, if every rank holds all
    txf_field *now;
    txf_field *spare; // ping-pong buffer, if a kernel both reads and writes the field
    bool stale;       // its ghost cells are out of date

    // Made when first needed:
    txf_halo *halo;
    txf_pass *border, *reduction, *fault_search;
    txf_field *partial_totals, *faults[2];
    bool may_have_faults;           // since they were last read
    struct txf_user_field *replica; // all of it on every rank, for load_at
    txf_box_copy *replication;
    bool replica_is_stale;
} txf_user_field;

typedef struct txf_user_kernel {
    const char *path;
    txf_translation translation;
    txf_pass *pass;
    txf_user_field *reads[TXF_MAX_INPUTS], *writes;
    bool swaps, has_run;
} txf_user_kernel;

struct txf_lattice {
    txf_registry registry;
    const txf_communicator *ranks; // owned, if it is a team
    txf_box box, block;            // the domain, and this rank's subdomain
    double bytes;                  // of its fields on this rank
    bool adds_parameters, checks_finite;

    int field_count, parameter_count, kernel_count;
    txf_user_field fields[TXF_MAX_FIELDS];
    const char *parameter_names[TXF_MAX_PARAMETERS + 1];
    double parameters[TXF_MAX_PARAMETERS]; // the first is "step"
    uint64_t unset; // a bit for each that a kernel has added, and that has no value yet
    txf_user_kernel kernels[TXF_MAX_USER_KERNELS];
    uint64_t source_hash; // of the kernels' texts

    // The launches whose checks have not been read, in order.
    int unchecked_count;
    const txf_user_kernel *unchecked[TXF_MAX_UNCHECKED];
    void *picture; // the last of txf_lattice_picture
};

bool txf_lattice_check_size(const int cells[3], txf_error *error);

// `ranks` must have subdomains: a team, or txf_single_rank.
txf_lattice *txf_lattice_make(txf_device *device, const txf_communicator *ranks, const int cells[3],
                              txf_error *error);

// Checks for an error at the start or the end of a call, and propagates it to the other ranks.
bool txf_lattice_is_ok(const txf_lattice *lattice, txf_error *error);

// Validates the name of a field or a parameter.
bool txf_name_check(const char *name, txf_error *error);

// NULL if there is no field of that name, or after an error.
txf_user_field *txf_lattice_find(txf_lattice *lattice, const char *name, txf_error *error);

// Declares a field of zeros, if the device has room for it.
bool txf_lattice_declare(txf_lattice *lattice, txf_field **slot, txf_declaration spec, txf_error *error);

// Declares the field's ping-pong buffer, unless it has one.
bool txf_user_field_add_spare(txf_lattice *lattice, txf_user_field *field, txf_error *error);

// The field itself if this rank holds all of it, and else its replica. Collective.
txf_user_field *txf_user_field_whole(txf_lattice *lattice, txf_user_field *field, txf_error *error);

static inline void txf_user_field_changed(txf_user_field *field) {
    field->stale = field->replica_is_stale = true;
}

static inline const txf_layout *txf_user_field_layout(const txf_user_field *field) {
    return txf_field_layout(field->now);
}
