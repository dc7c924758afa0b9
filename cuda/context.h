// A GPU opened through CUDA: the state of a device on that back end.
#pragma once

#include "core/device/backend.h"
#include "cuda/driver.h"
#include "cuda/nvrtc.h"

typedef struct txf_cuda {
    txf_cu cu;
    txf_nvrtc nvrtc;
    int device, capability;
    void *handle;
    struct txf_cuda_module *queue; // those not yet compiled
} txf_cuda;

int txf_cuda_list(txf_adapter *adapters, txf_error *error);
bool txf_cuda_open(txf_device *device, txf_error *error);
void txf_cuda_close(txf_device *device);
bool txf_cuda_finish(txf_device *device, txf_error *error);

// Makes the device's context current. Every entry from the neutral layer starts with it.
const txf_cu *txf_cuda_enter(const txf_device *device);
