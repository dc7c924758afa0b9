// texelflow bench: the speed of the flow on a periodic cube, or of a program, against the copy baseline.
#include "cluster/cluster.h"
#include "core/program/build.h"
#include "core/simulation/show.h"
#include "texelflow.h"
#include "tools/bench/program_benchmark.h"
#include "tools/bench/scaling.h"
#include "tools/commands/options.h"

static void show_rate(const char *name, txf_rate rate) {
    printf("%-10s%.1f MLUPS (%.1f to %.1f), %.1f GB/s at %.0f bytes an update\n", name, rate.median, rate.min,
           rate.max, rate.gigabytes, rate.bytes);
}

static void show(const txf_benchmark_result *result) {
    show_rate("Flow", result->flow);
    show_rate("Copy", result->copy);
    printf("Share     %.1f%% of the copy's bandwidth. After %lld steps the flow is within %.1e of the exact "
           "one.\n",
           100 * result->share, (long long)result->steps, result->wave_error);
}

static json_t *json_of(txf_rate rate) {
    return json_pack("{sf sf sf sI sf}", "mlups", rate.median, "mlups_least", rate.min, "mlups_most",
                     rate.max, "bytes_per_update", (json_int_t)llround(rate.bytes), "gb_s", rate.gigabytes);
}

// Adds the result to `root`, which describes the devices, then prints and frees it.
static bool print_json(json_t *root, const char *key, const txf_benchmark_result *result, txf_error *error) {
    // clang-format off
    int failed = json_object_update_new(root, json_pack("{si sI so so sf}",
        "timings", TXF_TIMINGS,
        "steps", (json_int_t)result->steps,
        key, json_of(result->flow),
        "copy", json_of(result->copy),
        "share_of_copy", result->share));
    // clang-format on
    failed = failed || json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) || putchar('\n') < 0;
    json_decref(root);
    return !failed || txf_fail(error, TXF_FAILED, "cannot write the result as JSON");
}

static bool show_json(const txf_placement *p, const txf_benchmark_result *result, txf_error *error) {
    const int *cells = p->subdomain.setup->cells;
    json_t *root = txf_summary_of_devices(
        &(txf_summary){.subdomain = &p->subdomain, .rank_infos = p->context->ranks, .blocks = p->blocks});
    json_object_update_new(root, json_pack("{ss s[iii] sf}", "version", txf_version(), "cells", cells[0],
                                           cells[1], cells[2], "wave_error", result->wave_error));
    return print_json(root, "flow", result, error);
}

static void time_program(txf_program *program, txf_lattice *lattice, bool json, txf_error *error) {
    if (!json) txf_lattice_show(lattice);
    if (!txf_program_build(program, lattice, error)) return;
    txf_benchmark_result result = txf_benchmark_program(program, false, NULL, error);
    if (!txf_lattice_is_ok(lattice, error)) return;
    if (json) {
        print_json(txf_lattice_describe(lattice), "program", &result, error);
        return;
    }
    show_rate("Program", result.flow);
    show_rate("Copy", result.copy);
    printf("Share     %.1f%% of the copy's bandwidth, as the median of %d timings\n", 100 * result.share,
           TXF_TIMINGS);
}

static bool bench_program(const txf_communicator *world, const txf_options *options, txf_error *error) {
    if (options->scaling || options->storage >= 0 || options->precision >= 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--scaling, --storage and --precision are for the flow, not for a program");
    txf_program *program = txf_program_load(options->argument, options->settings, error);
    if (!program) return false;
    if (options->size > 0) txf_program_resize(program, (int)options->size);
    txf_context context = txf_options_context(options, world);
    txf_lattice *lattice = txf_context_lattice_for(&context, program, 0, error);
    if (lattice) time_program(program, lattice, options->json, error);
    txf_lattice_destroy(lattice);
    txf_context_stop(&context);
    txf_program_destroy(program);
    return error->status == TXF_OK;
}

static bool bench_flow(txf_placement *placement, const txf_options *options, int size, txf_error *error) {
    txf_setup setup = txf_benchmark_setup(size, size, size);
    if (!txf_placement_decompose(placement, &setup, error) || placement->idle) return error->status == TXF_OK;
    if (!options->json) {
        txf_placement_show(placement);
        printf("Lattice   %d x %d x %d, periodic; the median of %d timings\n", size, size, size, TXF_TIMINGS);
    }
    if (!txf_placement_check_fit(placement, 0, error)) return false;
    txf_benchmark_result result =
        txf_benchmark_wave(&(txf_benchmark){.subdomain = &placement->subdomain, .with_copy = true}, error);
    if (error->status) return false;
    if (options->json)
        return txf_placement_read_sensors(placement, error) && show_json(placement, &result, error);
    show(&result);
    return true;
}

static bool all_on_gpus(const txf_placement *placement) {
    for (int rank = 0; rank < placement->context->world->size; rank++)
        if (!placement->context->ranks[rank].adapter.is_gpu) return false;
    return true;
}

bool txf_bench_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"[PROGRAM]",
                                      "Measure the flow or a program in million lattice updates a second "
                                      "(MLUPS), and a plain copy of its fields.",
                                      TXF_SET | TXF_SIZE | TXF_SCALING | TXF_JSON | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (options.argument) return bench_program(invocation->world, &options, error);
    if (options.settings[0])
        return txf_fail(error, TXF_BAD_INPUT, "--set changes a program, and none is given");
    if (options.scaling && options.blocks[0] >= 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--scaling tries many rank counts, so it takes no --decomposition");
    if (options.scaling && options.json)
        return txf_fail(error, TXF_BAD_INPUT, "--scaling prints tables, so it takes no --json");
    const txf_communicator *world =
        options.scaling ? txf_world_with_mpi(invocation->world, error) : invocation->world;
    txf_placement placement = {0};
    txf_context context = txf_options_context(&options, world);
    if (world && txf_placement_begin(&placement, &context, false, error)) {
        int size = txf_options_size(&options, all_on_gpus(&placement));
        if (options.scaling)
            txf_bench_scaling(&placement, size,
                              options.size > 0 ? txf_min(size, TXF_WEAK_SCALING_SIDE) : TXF_WEAK_SCALING_SIDE,
                              error);
        else
            bench_flow(&placement, &options, size, error);
    }
    bool ok = txf_placement_end(&placement, error);
    txf_context_stop(&context);
    if (world != invocation->world) txf_world_leave(world);
    return ok;
}
