#include "core/parallel/rank_info.h"

#include <string.h>
#include <unistd.h>

#include "core/device/backend.h"

txf_rank_info *txf_rank_info_gather(const txf_communicator *ranks, const txf_device *device,
                                    txf_error *error) {
    txf_rank_info own = {.adapter = device->adapter, .machine = ranks->machine};
    own.sensors = txf_sensors_read(&device->adapter);
    own.runs_tiles = txf_device_runs_tiles(device);
    gethostname(own.host, sizeof own.host - 1);
    snprintf(own.backend, sizeof own.backend, "%s", own.adapter.backend->name);
    own.adapter.backend = NULL;
    return txf_ranks_all_gather(ranks, &own, sizeof own, error);
}

bool txf_ranks_share_device(const txf_rank_info *a, const txf_rank_info *b) {
    if (a->machine != b->machine || a->adapter.is_gpu != b->adapter.is_gpu) return false;
    return !a->adapter.is_gpu || txf_same_processor(&a->adapter, &b->adapter);
}

bool txf_ranks_are_alike(const txf_rank_info *a, const txf_rank_info *b) {
    return strcmp(a->backend, b->backend) == 0 && strcmp(a->adapter.name, b->adapter.name) == 0 &&
           strcmp(a->adapter.driver, b->adapter.driver) == 0;
}
