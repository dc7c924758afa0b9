#include "tools/validation/validate.h"

bool txf_validate_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "[NAME]",
        "Run cases whose answers are known, and write their scores and plots. "
        "NAME is a study, or the start of several, such as cavity or aij_e; without it, all are run.",
        TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_MEASUREMENTS | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    return txf_validate(invocation, &options, error);
}
