// Device enumeration and selection (--backend and --device).
#pragma once

#include "core/device/device.h"

enum { TXF_MAX_BACKENDS = 4, TXF_MAX_DEVICES = 64 };

// Every adapter of every back end.
typedef struct txf_device_list {
    int count, processors;
    txf_adapter adapters[TXF_MAX_DEVICES];
    int index[TXF_MAX_DEVICES];         // what --device takes; the adapters of one processor share it
    txf_error absent[TXF_MAX_BACKENDS]; // for each back end, why it found nothing or refused some
} txf_device_list;

// Lists of back ends end with NULL, and have the fastest first.
void txf_device_list_fill(txf_device_list *list, const txf_backend *const *backends);

// The same for one back end at a time, in order. Start from zeros.
void txf_device_list_add(txf_device_list *list, const txf_backend *const *backends, int number);

// `backend` is a name or "auto". `device` is an index, a UUID, "software", or NULL for the best available.
// "auto" takes a software renderer only when it is named, since the cpu back end is faster. The ranks of a
// machine take its GPUs round-robin, by `local_rank`. The device has passed the self-test. If another has
// failed, its adapter's diagnosis says why.
txf_device *txf_device_choose(const txf_backend *const *backends, const char *backend, const char *device,
                              int local_rank, txf_error *error);
