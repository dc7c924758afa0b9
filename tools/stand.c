#include "tools/stand.h"

#include <signal.h>
#include <unistd.h>

#include "core/base/hash.h"
#include "core/output/text.h"

// Were the ranks to differ in these, they would wait for messages that never come.
static bool check_unanimous(const txf_program *program, const txf_communicator *world,
                            const txf_options *options, txf_error *error) {
    const int *n = program->cells;
    int64_t shape[] = {n[0],
                       n[1],
                       n[2],
                       program->steps,
                       program->every,
                       program->field_count,
                       program->kernel_count,
                       options->steps,
                       options->trace};
    uint64_t own = 0;
    for (int i = 0; i < TXF_COUNT(shape); i++) own = txf_mix(own ^ (uint64_t)shape[i]);
    uint64_t sum = own;
    return world->reduce(world, TXF_INTEGER_SUM, &sum, 1, error) &&
           (sum == own * (uint64_t)world->size || txf_fail(error, TXF_BAD_INPUT,
                                                           "the ranks were given different programs; only "
                                                           "--backend and --device may differ between them"));
}

// On cpu a kernel runs in this process. A compiler that foresees the division puts a trap in its place.
static void explain_trap(int number) {
    static const char MESSAGE[] =
        "texelflow: the processor stopped a kernel, as it does when an int is divided by zero\n";
    _exit(write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1) > 0 ? TXF_DIVERGED : TXF_FAILED);
}

txf_lattice *txf_program_settle(const txf_program *program, txf_context *context, const txf_options *options,
                                txf_error *error) {
    signal(SIGFPE, explain_trap);
    signal(SIGILL, explain_trap);
    return check_unanimous(program, context->world, options, error) &&
                   txf_context_choose(context, options->backend, options->device, error)
               ? txf_context_lattice(context, program->cells, options->blocks, error)
               : NULL;
}

void txf_lattice_show(const txf_lattice *lattice) {
    const txf_adapter *adapter = txf_device_adapter(lattice->device);
    const int *n = lattice->box.hi, *blocks = lattice->ranks->blocks;
    printf("Lattice   %d x %d x %d\n", n[0], n[1], n[2]);
    if (lattice->ranks->size > 1)
        printf("Ranks     %d, as %d x %d x %d blocks; the first has:\n", lattice->ranks->size, blocks[0],
               blocks[1], blocks[2]);
    printf("Back end  %s\nDevice    %s, %s%s\n", txf_backend_name(adapter->backend), adapter->name,
           adapter->driver, adapter->is_gpu ? "" : ": in software, not on a GPU");
    if (adapter->obstacle[0]) printf("          %s\n", adapter->obstacle);
}

json_t *txf_lattice_describe(const txf_lattice *lattice) {
    const txf_adapter *adapter = txf_device_adapter(lattice->device);
    const int *n = lattice->box.hi, *blocks = lattice->ranks->blocks;
    // clang-format off
    return json_pack("{ss ss so so si s[iii] s[iii]}",
        "version", txf_version(),
        "backend", txf_backend_name(adapter->backend),
        "device", txf_text_to_json(adapter->name),
        "driver", txf_text_to_json(adapter->driver),
        "ranks", lattice->ranks->size,
        "decomposition", blocks[0], blocks[1], blocks[2],
        "cells", n[0], n[1], n[2]);
    // clang-format on
}
