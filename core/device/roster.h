// Who computes on what: a record of each rank's device, which every rank has.
#pragma once

#include "core/device/communicator.h"
#include "core/device/sensors.h"

typedef struct txf_member {
    char host[64], backend[16];
    txf_adapter adapter; // with no back end, whose address would mean nothing here
    txf_sensors sensors;
    int machine;
    bool runs_tiles;
} txf_member;

// In the order of the ranks. The caller frees it.
txf_member *txf_roster_take(const txf_communicator *ranks, const txf_device *device, txf_error *error);

// Whether two ranks take from the same memory: that of one GPU, or of one host.
bool txf_members_share(const txf_member *a, const txf_member *b);

// Whether they have the same back end, and the same model of device with the same driver.
bool txf_members_alike(const txf_member *a, const txf_member *b);
