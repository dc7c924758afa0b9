#include <math.h>
#include <stdio.h>

#include "core/device/sensors.h"
#include "tools/backends.h"
#include "tools/options.h"

static void show_processor(const txf_census *census, int index) {
    bool first = true;
    for (int i = 0; i < census->count; i++) {
        const txf_adapter *adapter = &census->adapters[i];
        if (census->index[i] != index) continue;
        if (first) {
            printf("%d  %s%s", index, adapter->name, adapter->is_gpu ? "" : ", no GPU");
            txf_sensors sensors = txf_sensors_read(adapter);
            if (isnan(sensors.memory) && isfinite(adapter->memory))
                printf(", %.1f GB", adapter->memory / 1e9);
            printf("%s%s%s\n", txf_sensors_describe(sensors).text, adapter->uuid[0] ? ", UUID " : "",
                   adapter->uuid);
        }
        printf("   %-10s%s\n", txf_backend_name(adapter->backend), adapter->driver);
        first = false;
    }
}

bool txf_devices(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        NULL, "List the processors by the index that --device takes, with the back ends that can use each.",
        0};
    txf_options_parse(invocation, &syntax);
    txf_census census;
    txf_census_take(&census, txf_backends);
    for (int index = 0; index < census.count; index++) show_processor(&census, index);
    for (int i = 0; txf_backends[i]; i++)
        if (census.absent[i].status)
            printf("No %s: %s\n", txf_backend_name(txf_backends[i]), census.absent[i].message);
    return true;
}
