// The subcommands, each in the file of its name.
#pragma once

#include "core/device/communicator.h"

typedef struct txf_invocation {
    int argc; // from the subcommand on, which argv[0] names as "texelflow run"
    char **argv;
    const char *line; // the whole command, quoted for a shell
    const txf_communicator *world;
    double began; // on the host's clock
} txf_invocation;

typedef bool txf_command(const txf_invocation *invocation, txf_error *error);

txf_command txf_init, txf_run, txf_check, txf_prepare, txf_example, txf_devices, txf_bench, txf_compare,
    txf_validate, txf_render, txf_kernel_command;
