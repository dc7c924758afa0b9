#include "core/device/choose.h"

#include <string.h>
#include <strings.h>

#include "core/base/spelling.h"
#include "core/device/backend.h"
#include "core/device/self_test.h"

static int list_adapters(const txf_backend *backend, txf_adapter *adapters, txf_error *error) {
    memset(adapters, 0, TXF_MAX_ADAPTERS * sizeof *adapters);
    int count = backend->list(adapters, error);
    for (int i = 0; i < count; i++) adapters[i].backend = backend;
    return count;
}

static bool same_processor(const txf_adapter *a, const txf_adapter *b) {
    return a->backend != b->backend && txf_same_processor(a, b);
}

void txf_device_list_add(txf_device_list *list, const txf_backend *const *backends, int number) {
    int count =
        list->count + list_adapters(backends[number], list->adapters + list->count, &list->absent[number]);
    for (int i = list->count; i < count; i++) {
        int first = 0;
        while (first < i && !same_processor(&list->adapters[first], &list->adapters[i])) first++;
        list->index[i] = first < i ? list->index[first] : list->processors++;
    }
    list->count = count;
}

void txf_device_list_fill(txf_device_list *list, const txf_backend *const *backends) {
    memset(list, 0, sizeof *list);
    for (int i = 0; backends[i]; i++) txf_device_list_add(list, backends, i);
}

// The last back end is the cpu one. Any other adapter that is not a GPU is a software renderer.
static bool is_last(const txf_backend *const *backends, const txf_backend *backend) {
    while (*backends != backend) backends++;
    return !backends[1];
}

// Why the devices before the chosen one were passed over.
typedef struct search {
    int local_rank;
    char failures[sizeof((txf_adapter *)0)->diagnosis];
    txf_error first;
} search;

static txf_device *open_tested(const txf_adapter *adapter, txf_error *error) {
    txf_device *device = txf_device_open(adapter, error);
    if (device && txf_self_test(device, TXF_FLOAT32, error)) return device;
    txf_device_close(device);
    return NULL;
}

static txf_device *try_adapter(txf_adapter adapter, search *s) {
    txf_error cause = {0};
    if (s->failures[0]) memcpy(adapter.diagnosis, s->failures, sizeof s->failures);
    txf_device *device = open_tested(&adapter, &cause);
    if (device) return device;
    size_t used = strlen(s->failures);
    snprintf(s->failures + used, sizeof s->failures - used, "%sNot %s on %s: %s", used ? ". " : "",
             adapter.backend->name, adapter.name, cause.message);
    txf_error_set(&s->first, cause.status, "%s", cause.message);
    return NULL;
}

// A GPU that fails is never replaced by a software renderer.
static txf_device *open_best(const txf_backend *backend, bool gpu_only, search *s) {
    txf_adapter adapters[TXF_MAX_ADAPTERS];
    txf_error absence = {0};
    int count = list_adapters(backend, adapters, &absence), gpus = 0;
    if (!count && !gpu_only) txf_error_set(&s->first, absence.status, "%s", absence.message);
    for (int i = 0; i < count; i++)
        if (adapters[i].is_gpu) adapters[gpus++] = adapters[i];
    txf_device *device = count && !gpus && !gpu_only ? try_adapter(adapters[0], s) : NULL;
    for (int i = 0; i < gpus && !device; i++) device = try_adapter(adapters[(s->local_rank + i) % gpus], s);
    return device;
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
        if (named && (!backend || backend == adapter->backend)) return open_tested(adapter, error);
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
    search s = {.local_rank = local_rank};
    txf_device *found = asked ? open_best(backends[asked - 1], false, &s) : NULL;
    for (int i = 0; i < count && !asked && !found; i++) found = open_best(backends[i], i < count - 1, &s);
    if (!found) txf_error_set(error, s.first.status ? s.first.status : TXF_NO_DEVICE, "%s", s.first.message);
    return found;
}
