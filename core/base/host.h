// What the operating system knows: the time and the memory.
#pragma once

// Seconds since some fixed moment.
double txf_host_seconds(void);

// Bytes that can be allocated without swapping.
double txf_host_memory(void);
