#include "core/base/host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double txf_host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The number that follows `label` at the start of a line, or infinity.
static double read_limit(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    if (!file) return INFINITY;
    char line[256];
    double limit = 0;
    while (limit == 0 && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0) limit = strtod(line + strlen(label), NULL);
    fclose(file);
    return limit > 0 ? limit : (double)INFINITY;
}

double txf_host_memory(void) {
    return fmin(1024 * read_limit("/proc/meminfo", "MemAvailable:"),
                read_limit("/sys/fs/cgroup/memory.max", ""));
}
