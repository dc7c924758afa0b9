#include "core/device/sensors.h"

#include <glob.h>
#include <math.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/host.h"
#include "core/base/library.h"

typedef struct nvml_memory {
    unsigned long long total, free, used;
} nvml_memory;

// The NVML functions used, without their "nvml" prefix. Each returns 0 on success.
typedef struct nvml {
    int (*Init_v2)(void);
    int (*DeviceGetHandleByUUID)(const char *uuid, void **device);
    int (*DeviceGetMemoryInfo)(void *device, nvml_memory *memory);
    int (*DeviceGetTemperature)(void *device, int sensor, unsigned *celsius);
} nvml;

#define SYMBOL(name) \
    { "nvml" #name, offsetof(nvml, name) }

// NVML is never shut down, since only its first start is slow.
static bool read_nvml(const txf_adapter *adapter, txf_sensors *sensors) {
    static const txf_symbol symbols[] = {SYMBOL(Init_v2),
                                         SYMBOL(DeviceGetHandleByUUID),
                                         SYMBOL(DeviceGetMemoryInfo),
                                         SYMBOL(DeviceGetTemperature),
                                         {0}};
    nvml library;
    void *device;
    char uuid[sizeof "GPU-" + sizeof adapter->uuid];
    snprintf(uuid, sizeof uuid, "GPU-%s", adapter->uuid);
    const char *files[] = {"libnvidia-ml.so.1", NULL};
    if (!txf_library_load(files, symbols, &library, "", &(txf_error){0})) return false;
    if (library.Init_v2() != 0 || library.DeviceGetHandleByUUID(uuid, &device) != 0) return false;
    unsigned celsius;
    nvml_memory memory;
    if (library.DeviceGetTemperature(device, 0, &celsius) == 0) sensors->celsius = celsius;
    if (library.DeviceGetMemoryInfo(device, &memory) == 0) {
        sensors->memory = (double)memory.total;
        sensors->memory_used = (double)memory.used;
    }
    return true;
}

static double read_sysfs(const txf_adapter *adapter, const char *pattern) {
    glob_t found = {0};
    bool exists = glob(txf_path_join(adapter->sysfs, pattern).text, 0, NULL, &found) == 0;
    double value = exists ? txf_host_number(found.gl_pathv[0], "") : (double)NAN;
    globfree(&found);
    return value;
}

txf_sensors txf_sensors_read(const txf_adapter *adapter) {
    txf_sensors sensors = {NAN, NAN, NAN};
    if ((adapter->uuid[0] && read_nvml(adapter, &sensors)) || !adapter->sysfs[0]) return sensors;
    return (txf_sensors){.celsius = read_sysfs(adapter, "hwmon/hwmon*/temp1_input") / 1000,
                         .memory = read_sysfs(adapter, "mem_info_vram_total"),
                         .memory_used = read_sysfs(adapter, "mem_info_vram_used")};
}

txf_sensors_text txf_sensors_describe(txf_sensors s) {
    txf_sensors_text out = {""};
    if (isfinite(s.memory + s.memory_used))
        snprintf(out.text, sizeof out.text, ", %.1f of %.1f GB in use", s.memory_used / 1e9, s.memory / 1e9);
    size_t used = strlen(out.text);
    if (isfinite(s.celsius)) snprintf(out.text + used, sizeof out.text - used, ", %.0f C", s.celsius);
    return out;
}
