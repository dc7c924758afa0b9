#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/device/self_test.h"
#include "core/device/sensors.h"
#include "core/simulation/benchmark.h"
#include "tools/commands/options.h"
#include "tools/library/backends.h"

// The side of the largest periodic cube whose flow fits.
static int largest_cube(txf_device *device, txf_storage storage, txf_format precision) {
    int fits = 0, too_large = 1 << 14;
    while (too_large - fits > 1) {
        int side = (fits + too_large) / 2;
        txf_setup setup = txf_benchmark_setup(side, side, side);
        txf_subdomain subdomain = txf_subdomain_make(&setup, &txf_single_rank, device, storage);
        subdomain.precision = precision;
        *(txf_flow_bytes(&subdomain) <= txf_device_usable_bytes(device) ? &fits : &too_large) = side;
    }
    return fits;
}

static void show_precision(txf_device *device, txf_format precision) {
    txf_error error = {0};
    printf("%13s%s: ", "", txf_precision_names[precision]);
    if (txf_self_test(device, precision, &error))
        printf("passes the self-test; cubes of up to %d cells a side with moments, %d with populations%s\n",
               largest_cube(device, TXF_MOMENTS, precision), largest_cube(device, TXF_POPULATIONS, precision),
               isinf(txf_device_adapter(device)->memory) ? ", memory permitting" : "");
    else
        printf("FAILS the self-test: %s\n", error.message);
}

static void show_backend(txf_device_list *list, int number) {
    const txf_adapter *adapter = &list->adapters[number];
    printf("   %-10s%s\n", txf_backend_name(adapter->backend), adapter->driver);
    txf_error error = {0};
    txf_device *device = txf_device_open(adapter, &error);
    const char *remark = device ? txf_device_limits(device) : error.message;
    if (remark[0]) printf("%13s%s\n", "", remark);
    if (device) show_precision(device, TXF_FLOAT32);
    if (device && txf_device_stores_halves(device)) show_precision(device, TXF_FLOAT16);
    txf_device_close(device);
}

static void show_processor(txf_device_list *list, int number) {
    const txf_adapter *adapter = &list->adapters[number];
    printf("%d  %s%s", list->index[number], adapter->name, adapter->is_gpu ? "" : ", no GPU");
    txf_sensors sensors = txf_sensors_read(adapter);
    if (isnan(sensors.memory) && isfinite(adapter->memory)) printf(", %.1f GB", adapter->memory / 1e9);
    printf("%s%s%s\n", txf_sensors_describe(sensors).text, adapter->uuid[0] ? ", UUID " : "", adapter->uuid);
    if (adapter->diagnosis[0]) printf("   %s\n", adapter->diagnosis);
}

static void add_backend(txf_device_list *list, int number) {
    txf_device_list_add(list, txf_backends, number);
}

// A driver may crash, so only child processes touch one. Returns the name of the signal that ended it, or
// NULL.
static const char *in_child(void (*work)(txf_device_list *list, int number), txf_device_list *list,
                            int number) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        work(list, number);
        fflush(stdout);
        _exit(0);
    }
    int status = 0;
    if (child < 0) return "no process could be started";
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL;
}

static void show_all(txf_device_list *list) {
    for (int index = 0; index < list->processors; index++)
        for (int i = 0, shown = 0; i < list->count; i++) {
            if (list->index[i] != index) continue;
            if (!shown++) in_child(show_processor, list, i);
            const char *crash = in_child(show_backend, list, i);
            if (crash) printf("\n%13sFAILS: the driver crashed (%s)\n", "", crash);
        }
    for (int i = 0; txf_backends[i]; i++) {
        bool has_any = false;
        for (int k = 0; k < list->count; k++) has_any |= list->adapters[k].backend == txf_backends[i];
        if (list->absent[i].status)
            printf(has_any ? "Left out of %s: %s\n" : "No %s: %s\n", txf_backend_name(txf_backends[i]),
                   list->absent[i].message);
    }
}

bool txf_devices_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        NULL,
        "List the processors by the index that --device takes, with the back ends that can use each, their "
        "limits, and the result of a short self-test.",
        0};
    txf_options_parse(invocation, &syntax);
    txf_device_list *list =
        mmap(NULL, sizeof *list, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (list == MAP_FAILED) return txf_fail(error, TXF_FAILED, "out of memory");
    for (int i = 0; txf_backends[i]; i++) {
        const char *crash = in_child(add_backend, list, i);
        if (crash) txf_error_set(&list->absent[i], TXF_NO_DEVICE, "a driver crashed (%s)", crash);
    }
    show_all(list);
    munmap(list, sizeof *list);
    return true;
}
