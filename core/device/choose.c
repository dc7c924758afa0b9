#include "core/device/choose.h"

#include <string.h>
#include <strings.h>

#include "core/base/spelling.h"
#include "core/device/backend.h"

static int list_adapters(const txf_backend *backend, txf_adapter *adapters, txf_error *error) {
    memset(adapters, 0, TXF_MAX_ADAPTERS * sizeof *adapters);
    int count = backend->list(adapters, error);
    for (int i = 0; i < count; i++) adapters[i].backend = backend;
    return count;
}

static bool same_processor(const txf_adapter *a, const txf_adapter *b) {
    return a->backend != b->backend && txf_same_processor(a, b);
}

void txf_device_list_fill(txf_device_list *list, const txf_backend *const *backends) {
    memset(list, 0, sizeof *list);
    for (int i = 0; backends[i]; i++)
        list->count += list_adapters(backends[i], list->adapters + list->count, &list->absent[i]);
    for (int i = 0, processors = 0; i < list->count; i++) {
        int first = 0;
        while (first < i && !same_processor(&list->adapters[first], &list->adapters[i])) first++;
        list->index[i] = first < i ? list->index[first] : processors++;
    }
}

// The last back end is the cpu one. Any other adapter that is not a GPU is a software renderer.
static bool is_last(const txf_backend *const *backends, const txf_backend *backend) {
    while (*backends != backend) backends++;
    return !backends[1];
}

static txf_device *open_best(const txf_backend *backend, bool gpu_only, int local_rank, txf_error *error) {
    txf_adapter adapters[TXF_MAX_ADAPTERS];
    int count = list_adapters(backend, adapters, error), gpus = 0;
    for (int i = 0; i < count; i++)
        if (adapters[i].is_gpu) adapters[gpus++] = adapters[i];
    if (gpus) return txf_device_open(&adapters[local_rank % gpus], error);
    return count && !gpu_only ? txf_device_open(&adapters[0], error) : NULL;
}

static txf_device *open_named(const txf_backend *const *backends, const txf_backend *backend,
                              const char *name, txf_error *error) {
    txf_device_list list;
    txf_device_list_fill(&list, backends);
    const char *uuid = strncasecmp(name, "GPU-", 4) == 0 ? name + 4 : name; // as nvidia-smi prints it
    for (int i = 0; i < list.count; i++) {
        const txf_adapter *adapter = &list.adapters[i];
        char index[16];
        snprintf(index, sizeof index, "%d", list.index[i]);
        bool software = !adapter->is_gpu && (backend || !is_last(backends, adapter->backend));
        bool named = strcmp(name, index) == 0 || (uuid[0] && strcasecmp(uuid, adapter->uuid) == 0) ||
                     (software && strcmp(name, "software") == 0);
        if (named && (!backend || backend == adapter->backend)) return txf_device_open(adapter, error);
    }
    txf_error_set(error, TXF_NO_DEVICE,
                  "there is no device '%s' for the %s back end; 'texelflow devices' lists them", name,
                  backend ? backend->name : "auto");
    return NULL;
}

txf_device *txf_device_choose(const txf_backend *const *backends, const char *backend, const char *device,
                              int local_rank, txf_error *error) {
    const char *names[TXF_MAX_BACKENDS + 2] = {"auto"};
    int count = 0;
    for (; backends[count]; count++) names[count + 1] = backends[count]->name;
    int asked = txf_word_index(backend, names);
    if (asked < 0) {
        txf_error_set(error, TXF_BAD_INPUT, "unknown back end '%s'; %s", backend,
                      txf_word_advice(backend, names).text);
        return NULL;
    }
    if (device) return open_named(backends, asked ? backends[asked - 1] : NULL, device, error);
    for (int i = 0; i < count; i++) {
        if (asked ? i == asked - 1 : i == count - 1) return open_best(backends[i], false, local_rank, error);
        txf_error ignored = {0};
        txf_device *gpu = asked ? NULL : open_best(backends[i], true, local_rank, &ignored);
        if (gpu) return gpu;
    }
    return NULL;
}
