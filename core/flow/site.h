// Where one rank's part of a problem is computed. Each part of the solver is made from one, and keeps a
// pointer to it.
#pragma once

#include "core/flow/setup.h"

typedef enum txf_storage { TXF_POPULATIONS, TXF_MOMENTS } txf_storage;

extern const char *const txf_storage_names[];   // by txf_storage, then NULL
extern const char *const txf_precision_names[]; // by txf_format, then NULL

typedef struct txf_site {
    const txf_setup *setup;
    const txf_communicator *ranks;
    txf_device *device;
    txf_storage storage;
    txf_format precision; // of the flow; all else is in fp32
    txf_domain domain;
    txf_box block; // this rank's cells
} txf_site;

// In fp32, until the caller sets another precision.
txf_site txf_site_make(const txf_setup *setup, const txf_communicator *ranks, txf_device *device,
                       txf_storage storage);

bool txf_site_validate(const txf_site *site, txf_error *error);

// The face of the domain on that side of the block, or NULL if another block or the block itself lies there.
const txf_face *txf_site_face(const txf_site *site, int axis, int side);

// The block, and the ghosts beyond those of its faces that are slip or open.
txf_box txf_site_fluid_extent(const txf_site *site);

// The kernels' switches for the storage, and for the law of the wall.
const char *txf_site_storage_switch(const txf_site *site);
const char *txf_site_wall_switch(const txf_site *site);

txf_layout txf_site_layout(const txf_site *site, int ghost, int channels);

txf_halo *txf_site_halo(const txf_site *site, const txf_field *like, const txf_crossing *crossing,
                        txf_error *error);

bool txf_site_agree(const txf_site *site, txf_error *error);

// Splits the fluid extent into a shell along the cuts, as deep as the grain, and the interior, which may be
// empty. A ghost lies in the same box as the cell that it is filled from.
txf_region txf_site_shell(const txf_site *site, txf_box grain, txf_box *interior);
