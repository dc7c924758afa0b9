// Every back end of one processor, in each storage and precision, beside the cpu back end.
#pragma once

#include "tools/bench/comparison.h"
#include "tools/commands/options.h"

// Measures, and writes compare.csv and compare.html.
bool txf_compare(txf_subject subject, const txf_options *options, const char *command, txf_error *error);
