// What a reader needs, besides the device and its driver, to repeat a measurement.
#pragma once

#include <stdint.h>

typedef struct txf_provenance {
    char date[32];        // in UTC, as ISO 8601
    char processor[128];  // the host's
    char flags[256];      // of the build's C compiler, for the flow's kernels on cpu
    uint64_t kernel_hash; // of the solver's kernel files; for a program, replace it
} txf_provenance;

txf_provenance txf_provenance_now(void);
