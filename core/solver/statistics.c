#include "core/solver/statistics.h"

#include <string.h>

#define INFO(name, ...) {__VA_ARGS__},
const txf_statistic_info txf_statistics[TXF_STATISTICS] = {TXF_EACH_STATISTIC(INFO)};

int txf_statistic_named(const char *name) {
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (strcmp(name, txf_statistics[i].name) == 0) return i;
    return -1;
}
