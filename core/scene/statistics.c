#include "core/scene/statistics.h"

#include <string.h>

// clang-format off
const txf_statistic_info txf_statistics[TXF_STATISTICS] = {
    [TXF_MEAN_SPEED] = {"speed", "speed_m_s", "m/s", "Wind speed", false, false},
    [TXF_ENERGY] = {"k", "k_m2_s2", "m2/s2", "Turbulent kinetic energy", false, false},
    [TXF_MEAN_CONCENTRATION] = {"concentration", "c_kg_m3", "kg/m3", "Concentration", true, false},
    [TXF_SPEED_RMS] = {"speed_rms", "speed_rms_m_s", "m/s", "RMS of the speed", false, false},
    [TXF_SPEED_RATIO] = {"speed_ratio", "speed_ratio", "1", "Speed ratio", false, false},
    [TXF_CONCENTRATION_RMS] = {"concentration_rms", "c_rms_kg_m3", "kg/m3", "RMS of the concentration", true, false},
    [TXF_CONCENTRATION_PEAK] = {"concentration_peak", "c_peak_kg_m3", "kg/m3", "Peak concentration", true, true},
    [TXF_TOTAL_DOSAGE] = {"dosage", "dosage_kg_s_m3", "kg s/m3", "Dosage", true, true},
    [TXF_ARRIVAL_TIME] = {"arrival_time", "arrival_time_s", "s", "Arrival time", true, true},
    [TXF_SPEED_ERROR] = {"speed_error", "speed_error_m_s", "m/s", "Standard error of the mean speed", false, false},
    [TXF_CONCENTRATION_ERROR] = {"concentration_error", "c_error_kg_m3", "kg/m3", "Standard error of the mean concentration", true, false},
};
// clang-format on

int txf_statistic_named(const char *name) {
    for (int i = 0; i < TXF_STATISTICS; i++)
        if (strcmp(name, txf_statistics[i].name) == 0) return i;
    return -1;
}
