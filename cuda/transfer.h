// Asynchronous readback and upload through pinned memory, on a second stream so that they overlap kernels.
#pragma once

#include "core/device/backend.h"

bool txf_cuda_transfer_create(txf_transfer *transfer, txf_error *error);
void txf_cuda_transfer_destroy(txf_transfer *transfer);
bool txf_cuda_transfer_read(txf_transfer *transfer, txf_error *error);
bool txf_cuda_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error);
bool txf_cuda_transfer_write(txf_transfer *transfer, txf_error *error);
bool txf_cuda_transfer_export(const txf_transfer *transfer, txf_ipc_handle *handle);
void *txf_cuda_transfer_import(txf_transfer *transfer, const txf_ipc_handle *handle);
bool txf_cuda_transfer_pin(txf_transfer *transfer, void *memory, size_t bytes);
