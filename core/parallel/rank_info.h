// Rank info: each rank's host and device, gathered on every rank.
#pragma once

#include "core/device/sensors.h"
#include "core/parallel/communicator.h"

typedef struct txf_rank_info {
    char host[64], backend[16];
    txf_adapter adapter; // its back end pointer is NULL, being meaningless in another process
    txf_sensors sensors;
    int machine;
    bool runs_tiles;
} txf_rank_info;

// In the order of the ranks. The caller frees it.
txf_rank_info *txf_rank_info_gather(const txf_communicator *ranks, const txf_device *device,
                                    txf_error *error);

// Whether two ranks share memory: that of one GPU, or of one host.
bool txf_ranks_share_device(const txf_rank_info *a, const txf_rank_info *b);

// Whether they have the same back end, and the same model of device with the same driver.
bool txf_ranks_are_alike(const txf_rank_info *a, const txf_rank_info *b);
