// Running the studies that the options choose, and writing their scores.
#pragma once

#include "tools/commands/options.h"

bool txf_validate(const txf_invocation *invocation, const txf_options *options, txf_error *error);
