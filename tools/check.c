

#include "core/output/picture.h"
#include "core/output/text.h"
#include "tools/plan.h"

bool txf_check(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "CASE",
        "Read a case and show the plan: lattice, time step, geometry, memory and warnings. --picture draws "
        "the solid cells, sources, probes and wind.",
        TXF_SET | TXF_JSON | TXF_PICTURE | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_plan plan = {0};
    txf_plan_make(&plan, invocation, &options, error);
    if (plan.summary.scene && options.json) {
        json_t *summary = txf_summary_json(&plan.summary);
        txf_json_print(stdout, summary);
        json_decref(summary);
    } else if (plan.summary.scene) {
        txf_plan_show(&plan);
    }
    // Also after a source or a probe was refused, which is when it helps most.
    if (options.picture && invocation->world->rank == 0 && plan.scene && plan.scene->c->solids.built) {
        txf_error own = {0};
        if (!txf_inputs_protect(&plan.scene->c->inputs, options.picture, "name with --picture", &own) ||
            !txf_layout_picture_write(plan.scene->c, options.picture, &own))
            txf_error_set(error, own.status, "%s", own.message);
    }
    return txf_plan_end(&plan, error);
}
