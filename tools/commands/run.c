#include "core/simulation/case_run.h"
#include "core/simulation/show_source.h"
#include "tools/commands/options.h"
#include "tools/live/live.h"
#include "tools/render/render_frame.h"

static bool make_kernels(const void *options, txf_context *context, txf_error *error) {
    txf_simulation simulation = {0};
    if (txf_simulation_plan(&simulation, context, options, error)) txf_simulation_start(&simulation, error);
    return txf_simulation_end(&simulation, error);
}

bool txf_run_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "CASE", "Simulate a case. The results go to a folder, by default one named after the case.",
        TXF_OUT | TXF_OVERWRITE | TXF_RESUME | TXF_SET | TXF_STEPS | TXF_WALL_TIME | TXF_SERVE |
            TXF_TRACE_OPTIONS | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_context context = txf_options_context(&options, invocation->world);
    txf_simulation_options input = txf_options_simulation(&options, invocation);
    if (options.show_source) return txf_show_source(&context, make_kernels, &input, error);

    txf_path folder;
    txf_run_options run = txf_options_run(&options, invocation, &folder);
    if (options.resume) input.resume_from = run.out;
    txf_live_page page = {.port = (int)fmax((double)options.port, 0)};
    txf_viewer viewer = txf_live_viewer(&page);
    txf_simulation simulation = {0};
    if (txf_simulation_plan(&simulation, &context, &input, error))
        txf_case_run(&simulation, &run, options.serve ? &viewer : NULL, txf_render_report_view, error);
    txf_simulation_end(&simulation, error);
    txf_context_stop(&context);
    return error->status == TXF_OK;
}
