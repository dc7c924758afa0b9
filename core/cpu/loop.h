// The loop around a kernel, which comes before it in the text. RUN_ROW is defined as its name.

// Function multiversioning: the loader picks the clone for the processor's instruction set. A kernel that is
// compiled at run time gets only the one that it would pick, as ONLY_TARGET.
#ifdef ONLY_TARGET
#define FOR_EACH_PROCESSOR ONLY_TARGET
#elif defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

enum { BY_CHANNEL = __COUNTER__ > 0 };

FN void sweep(Cell first, Purpose purpose, int count, int stride, PARAMETERS parameters) {
#pragma GCC ivdep
    for (int i = 0; i < count; i += stride) {
        Cell cell = first;
        cell.x += cell.place = i;
        cell.y += purpose == PREFETCH;
        cell.purpose = purpose;
        kernel(cell, parameters);
    }
}

txf_cpu_run RUN_ROW;

FOR_EACH_PROCESSOR void RUN_ROW(const txf_cpu_call *call, int x, int y, int z, int count,
                                txf_cpu_results results) {
    // Local copies, which no store can change, let the compiler vectorize.
    const txf_cpu_call local = *call;
    const PARAMETERS parameters = *(const PARAMETERS *)call->parameters;
    int rare = 0;
    Cell first = {.x = x, .y = y, .z = z, .call = &local, .results = results, .rare = &rare};
#ifdef USERS_KERNEL // it has no `rarely`, and in a prefetch pass its loads would return zeros
    sweep(first, COMMON, count, 1, parameters);
#else
    for (; first.channel < (BY_CHANNEL ? local.output.channels : 1); first.channel++) {
        // The hardware prefetcher cannot follow 19 short streams, so prefetch the next row.
        if (!BY_CHANNEL) sweep(first, PREFETCH, count, TXF_CPU_LINE, parameters);
        sweep(first, SCOUT, count, 1, parameters);
        if (rare)
            sweep(first, ANY, count, 1, parameters);
        else
            sweep(first, COMMON, count, 1, parameters);
    }
#endif
}
