#include "core/base/host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

double txf_host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double txf_host_number(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    if (!file) return NAN;
    double number = NAN;
    for (char line[256], *end; isnan(number) && fgets(line, sizeof line, file);) {
        if (strncmp(line, label, strlen(label)) != 0) continue;
        double found = strtod(line + strlen(label), &end);
        if (end > line + strlen(label)) number = found;
    }
    fclose(file);
    return number;
}

double txf_host_memory(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    double machine = 1024 * txf_host_number("/proc/meminfo", "MemAvailable:"),
           process = (double)limit.rlim_cur - 1024 * txf_host_number("/proc/self/status", "VmSize:");
    // fmin ignores NaN.
    return fmin(fmin(fmin(machine, process), txf_host_number("/sys/fs/cgroup/memory.max", "")), INFINITY);
}
