// One rank's subdomain in the domain decomposition, and its device. Each part of the solver points to it.
#pragma once

#include "core/solver/setup.h"

typedef enum txf_storage { TXF_POPULATIONS, TXF_MOMENTS } txf_storage;

extern const char *const txf_storage_names[];   // by txf_storage, then NULL
extern const char *const txf_precision_names[]; // by txf_format, then NULL

typedef struct txf_subdomain {
    const txf_setup *setup;
    const txf_communicator *ranks;
    txf_device *device;
    txf_storage storage;
    txf_format precision; // of the flow; all else is in fp32
    txf_domain domain;
    txf_box block; // this rank's cells
} txf_subdomain;

// In fp32, until the caller sets another precision.
txf_subdomain txf_subdomain_make(const txf_setup *setup, const txf_communicator *ranks, txf_device *device,
                                 txf_storage storage);

// The same rank's part of the next level, which the setup must have.
txf_subdomain txf_subdomain_coarser(const txf_subdomain *subdomain);

bool txf_subdomain_validate(const txf_subdomain *subdomain, txf_error *error);

// The boundary condition on that side of the subdomain, or NULL if it is periodic or a neighbour lies there.
const txf_boundary *txf_subdomain_boundary(const txf_subdomain *subdomain, int axis, int side);
bool txf_subdomain_is_open(const txf_subdomain *subdomain, int axis, int side); // an inflow or an outflow

// The subdomain's cells, and the ghost cells beyond its slip and open boundaries.
txf_box txf_subdomain_fluid_extent(const txf_subdomain *subdomain);

// The kernels' switches for the storage and for the wall model.
const char *txf_subdomain_storage_switch(const txf_subdomain *subdomain);
const char *txf_subdomain_wall_switch(const txf_subdomain *subdomain);

txf_layout txf_subdomain_layout(const txf_subdomain *subdomain, int ghost, int channels);

bool txf_subdomain_agree(const txf_subdomain *subdomain, txf_error *error);

// For overlapping the halo exchange: splits the fluid extent into a shell along the subdomain boundaries,
// `grain` deep, and the interior, which may be empty. A ghost cell is in the same box as its source cell.
txf_region txf_subdomain_shell(const txf_subdomain *subdomain, txf_box grain, bool with_boundaries,
                               txf_box *interior);

// The cells from which ghost cells are filled, by a boundary condition or the halo exchange.
txf_region txf_subdomain_surface(const txf_subdomain *subdomain);
