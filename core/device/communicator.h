// All that ranks do together. Scene, flow and output each work on one block of the domain, and reach the
// other blocks only through this table. Every rank makes the same calls in the same order.
#pragma once

#include "core/device/device.h"

// The whole lattice, from cell (0, 0, 0).
typedef struct txf_domain {
    txf_box box;
    bool periodic[3];
} txf_domain;

typedef enum txf_reduction {
    TXF_SUM,         // of doubles
    TXF_MAXIMUM,     // of doubles
    TXF_INTEGER_SUM, // of uint64_t, modulo 2^64
} txf_reduction;

// What it takes to fill the ghosts of fields with one layout from the cells that they stand for.
typedef struct txf_halo txf_halo;

typedef struct txf_communicator txf_communicator;
struct txf_communicator {
    int rank;      // rank 0 writes the files that are not shared
    int blocks[3]; // along each axis; their product is the number of ranks

    // This rank's part of the domain.
    txf_box (*block)(const txf_communicator *self, const txf_domain *domain);

    // Combines each of `count` values over all ranks, and gives every rank the result.
    bool (*reduce)(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error);

    txf_halo *(*halo_create)(const txf_communicator *self, txf_device *device, const txf_domain *domain,
                             const txf_field *like, txf_error *error);
    // Fills the ghosts across periodic faces and cuts. Fill those beyond the domain's other faces first:
    // where the two kinds meet, at an edge, they are carried along.
    bool (*halo_exchange)(txf_halo *halo, txf_field *field, txf_error *error);
    void (*halo_destroy)(txf_halo *halo); // accepts NULL
};

// One rank, whose block is the domain.
extern const txf_communicator txf_single_rank;
