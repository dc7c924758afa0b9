#include "core/base/escape.h"
#include "core/plot/map_picture.h"
#include "core/simulation/show.h"
#include "tools/commands/options.h"

bool txf_check_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "CASE",
        "Read a case and show the plan: lattice, time step, geometry, memory and warnings. --picture draws "
        "the solid cells, sources, probes and wind.",
        TXF_SET | TXF_JSON | TXF_PICTURE | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_context context = txf_options_context(&options, invocation->world);
    txf_simulation_options input = txf_options_simulation(&options, invocation);
    txf_simulation plan = {0};
    txf_simulation_plan(&plan, &context, &input, error);
    if (plan.summary.model && options.json) {
        json_t *summary = txf_summary_json(&plan.summary);
        txf_json_print(stdout, summary);
        json_decref(summary);
    } else if (plan.summary.model) {
        txf_simulation_show(&plan);
        if (!error->status) txf_simulation_show_estimate(&plan, error);
    }
    // Also after a source or a probe was refused, which is when it helps most.
    if (options.picture && invocation->world->rank == 0 && plan.model && plan.model->c->solids->built) {
        txf_error own = {0};
        if (!txf_inputs_protect(&plan.model->c->inputs, options.picture, "name with --picture", &own) ||
            !txf_layout_picture_write(plan.model->c, options.picture, &own))
            txf_error_set(error, own.status, "%s", own.message);
    }
    txf_simulation_end(&plan, error);
    txf_context_stop(&context);
    return error->status == TXF_OK;
}
