// The speed of the flow on a periodic cube, beside that of a plain copy of the same fields.
#include "texelflow.h"
#include "tools/scaling.h"
#include "tools/trial.h"

static void show_rate(const char *name, txf_rate rate) {
    printf("%-10s%.1f MLUPS (%.1f to %.1f), %.1f GB/s at %.0f bytes an update\n", name, rate.median,
           rate.least, rate.most, rate.gigabytes, rate.bytes);
}

static void show(const txf_outcome *outcome) {
    show_rate("Flow", outcome->flow);
    show_rate("Copy", outcome->copy);
    printf("Share     %.1f%% of the copy's bandwidth. After %lld steps the flow is within %.1e of the exact "
           "one.\n",
           100 * outcome->share, (long long)outcome->steps, outcome->wrong);
}

static json_t *json_of(txf_rate rate) {
    return json_pack("{sf sf sf si sf}", "mlups", rate.median, "mlups_least", rate.least, "mlups_most",
                     rate.most, "bytes_per_update", (int)rate.bytes, "gb_s", rate.gigabytes);
}

static bool show_json(const txf_crew *crew, const txf_outcome *outcome, txf_error *error) {
    const int *cells = crew->site.setup->cells;
    json_t *root = txf_summary_of_devices(
        &(txf_summary){.site = &crew->site, .members = crew->members, .shares = crew->shares});
    // clang-format off
    int failed = json_object_update_new(root, json_pack("{ss s[iii] si sI sf so so sf}",
        "version", txf_version(),
        "cells", cells[0], cells[1], cells[2],
        "timings", TXF_TIMINGS,
        "steps", (json_int_t)outcome->steps,
        "wave_error", outcome->wrong,
        "flow", json_of(outcome->flow),
        "copy", json_of(outcome->copy),
        "share_of_copy", outcome->share));
    // clang-format on
    failed = failed || json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) || putchar('\n') < 0;
    json_decref(root);
    return !failed || txf_fail(error, TXF_FAILED, "cannot write the result as JSON");
}

static bool compare_with_copy(txf_crew *crew, const txf_options *options, int size, txf_error *error) {
    txf_setup setup = txf_trial_setup(size, size, size);
    if (!txf_crew_place(crew, &setup, options, error) || crew->idle) return error->status == TXF_OK;
    if (!options->json) {
        txf_crew_show(crew);
        printf("Lattice   %d x %d x %d, periodic; the median of %d timings\n", size, size, size, TXF_TIMINGS);
    }
    if (!txf_crew_check_fit(crew, 0, error)) return false;
    txf_outcome outcome = txf_trial_wave(&(txf_trial){.site = &crew->site, .with_copy = true}, error);
    if (error->status) return false;
    if (options->json) return txf_crew_muster(crew, error) && show_json(crew, &outcome, error);
    show(&outcome);
    return true;
}

static bool all_on_gpus(const txf_crew *crew) {
    for (int rank = 0; rank < crew->world->size; rank++)
        if (!crew->members[rank].adapter.is_gpu) return false;
    return true;
}

bool txf_bench(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        NULL, "Measure the flow in million lattice updates a second (MLUPS), and a plain copy of its fields.",
        TXF_SIZE | TXF_SCALING | TXF_JSON | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (options.scaling && options.blocks[0] >= 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--scaling tries many rank counts, so it takes no --decomposition");
    if (options.scaling && options.json)
        return txf_fail(error, TXF_BAD_INPUT, "--scaling prints tables, so it takes no --json");
    const txf_communicator *world =
        options.scaling ? txf_world_with_mpi(invocation->world, error) : invocation->world;
    txf_crew crew = {0};
    if (world && txf_crew_gather(&crew, world, &options, false, error)) {
        int size = txf_options_size(&options, all_on_gpus(&crew));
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
