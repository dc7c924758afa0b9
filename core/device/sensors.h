// A GPU's memory and temperature, from NVML or from the kernel's hwmon files. Neither needs an X server.
#pragma once

#include "core/device/device.h"

// Readings that are unavailable are NaN.
typedef struct txf_sensors {
    double celsius;
    double memory, memory_used; // bytes, by all processes
} txf_sensors;

txf_sensors txf_sensors_read(const txf_adapter *adapter);

typedef struct txf_sensors_text {
    char text[96];
} txf_sensors_text;

// ", 1.2 of 85.5 GB in use, 41 C", or the part of it that is known.
txf_sensors_text txf_sensors_describe(txf_sensors sensors);
