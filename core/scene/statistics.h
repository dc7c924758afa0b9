// The statistics that a run can keep of each cell, and how its outputs name them.
#pragma once

#include <stdbool.h>

// Those from TXF_CONCENTRATION_RMS to TXF_ARRIVAL_TIME are in the order of txf_record.
typedef enum txf_statistic {
    TXF_MEAN_SPEED,
    TXF_ENERGY,
    TXF_MEAN_CONCENTRATION,
    TXF_SPEED_RMS,
    TXF_SPEED_RATIO,
    TXF_CONCENTRATION_RMS,
    TXF_CONCENTRATION_PEAK,
    TXF_TOTAL_DOSAGE,
    TXF_ARRIVAL_TIME,
    TXF_SPEED_ERROR,
    TXF_CONCENTRATION_ERROR,
    TXF_STATISTICS
} txf_statistic;

typedef struct txf_statistic_info {
    const char *name;   // in a case, and of its array and its maps
    const char *column; // in probes.csv
    const char *unit;   // in ASCII
    const char *title;
    bool of_tracer;
    bool of_whole_run; // it covers all the time from t = 0, and not that of the means
} txf_statistic_info;

extern const txf_statistic_info txf_statistics[TXF_STATISTICS];

// The statistic of that name, or -1.
int txf_statistic_named(const char *name);
