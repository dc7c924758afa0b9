// What the host and a user's kernel both know.
#pragma once

// The turns that one cell's loops may take in all, so that an endless loop ends.
#define MAX_TURNS 4194304

// A kernel whose check number n fails stores -(2^23 + n) 2^104 in channel 0. A fragment shader has no other
// way out than its result, and drivers do not keep the bits of a NaN.
#define FAULT_OFFSET 8388608.0f
#define FAULT_SCALE -2.028240960e31f
