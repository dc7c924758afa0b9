#include "tools/bench/compare.h"

#include "core/program/program.h"

bool txf_compare_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "[FILE]",
        "Run every back end, storage and precision over a range of sizes, and write a CSV and a page of "
        "charts. The file is a case or a program. Without one, the flow is that of 'bench'.",
        TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_SIZE | TXF_TOLERANCE | TXF_BACKEND | TXF_DEVICE};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_subject subject = !options.argument                       ? TXF_OF_WAVE
                          : txf_file_is_program(options.argument) ? TXF_OF_PROGRAM
                                                                  : TXF_OF_CASE;
    if (subject == TXF_OF_CASE && options.size > 0)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--size is for the periodic cube; change a case's with --set domain.cell=...");
    if (subject == TXF_OF_WAVE && options.settings[0])
        return txf_fail(error, TXF_BAD_INPUT, "--set changes a case, and none is given");
    return txf_compare(subject, &options, invocation->line, error);
}
