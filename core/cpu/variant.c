// The loop around a kernel. The build compiles this file once for each variant, with KERNEL_FILE, RUN_ROW and
// the variant's switches defined.
#include "core/cpu/prelude.h"

#include KERNEL_FILE

// One binary serves old and new processors: the loader picks the clone.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

void RUN_ROW(const txf_cpu_call *call, int x_lo, int x_hi, int y, int z);

FOR_EACH_PROCESSOR void RUN_ROW(const txf_cpu_call *call, int x_lo, int x_hi, int y, int z) {
    // Local copies, which no store can change, let the compiler vectorize.
    const txf_cpu_call local = *call;
    const PARAMETERS parameters = *(const PARAMETERS *)call->parameters;
#pragma GCC ivdep
    for (int x = x_lo; x < x_hi; x++) kernel((Cell){x, y, z, &local}, parameters);
}
