// The speed of the flow on a periodic cube, beside that of a kernel which only copies the same fields.
#include "tools/scaling.h"
#include "tools/timing.h"

static void report(const char *name, const txf_site *site, txf_timing timing, double bytes) {
    double millions = (double)txf_box_cells(site->domain.box) / 1e6;
    printf("%-10s%.1f MLUPS (%.1f to %.1f), %.1f GB/s at %.0f bytes an update\n", name,
           millions / timing.median, millions / timing.most, millions / timing.least,
           millions / timing.median * bytes / 1e3, bytes);
}

static bool compare_with_copy(txf_crew *crew, const txf_options *options, int size, txf_error *error) {
    txf_setup setup = txf_timing_setup(size, size, size);
    if (!txf_crew_place(crew, &setup, options, error) || crew->idle) return error->status == TXF_OK;
    txf_crew_show(crew);
    printf("Lattice   %d x %d x %d, periodic; the median of %d timings\n", size, size, size, TXF_TIMINGS);
    if (!txf_crew_check_fit(crew, 0, error)) return false;
    txf_timing flow = txf_trial_run(&(txf_trial){.site = &crew->site}, error), copy = {0};
    if (!error->status) copy = txf_trial_run(&(txf_trial){.site = &crew->site, .copies = true}, error);
    if (error->status) return false;

    double bytes = 2.0 * sizeof(float) * txf_state_channels(crew->storage);
    report("Flow", &crew->site, flow, bytes + 1);
    report("Copy", &crew->site, copy, bytes);
    printf("Ratio     %.3f of the copy. After %lld steps the flow is within %.1e of the exact one.\n",
           copy.median / flow.median, (long long)flow.steps, flow.wrong);
    return true;
}

static int default_size(const txf_crew *crew) {
    for (int rank = 0; rank < crew->world->size; rank++)
        if (!crew->members[rank].adapter.is_gpu) return 64;
    return 256;
}

bool txf_bench(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        NULL, "Measure the flow in million lattice updates a second (MLUPS), and a plain copy of its fields.",
        TXF_SIZE | TXF_SCALING | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (options.scaling && options.blocks[0] >= 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--scaling tries many rank counts, so it takes no --decomposition");
    const txf_communicator *world =
        options.scaling ? txf_world_with_mpi(invocation->world, error) : invocation->world;
    txf_crew crew = {0};
    if (world && txf_crew_gather(&crew, world, &options, false, error)) {
        int size = options.size > 0 ? (int)options.size : default_size(&crew);
        if (options.scaling)
            txf_bench_scaling(&crew, size,
                              options.size > 0 ? txf_min(size, TXF_PAPER_BLOCK) : TXF_PAPER_BLOCK, error);
        else
            compare_with_copy(&crew, &options, size, error);
    }
    bool ok = txf_crew_dismiss(&crew, error);
    if (world != invocation->world) txf_world_leave(world);
    return ok;
}
