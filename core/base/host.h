// The host's clock and free memory.
#pragma once

// Seconds on a monotonic clock.
double txf_host_seconds(void);

// Bytes that can be allocated without swapping.
double txf_host_memory(void);

// The number that follows `label` at the start of a line of a file in /proc or /sys, or NaN.
double txf_host_number(const char *path, const char *label);
