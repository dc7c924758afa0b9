#include "tools/bench/case_benchmark.h"

#include "core/simulation/simulation.h"
#include "core/solver/solver_parts.h"

// Flow steps between two steps of the plume or two samples of the means, whichever is longer.
static int stride_of(const txf_setup *setup) {
    return txf_max(txf_max(setup->plume_stride, setup->mean_stride), 1);
}

static bool step(void *context, txf_error *error) {
    txf_simulation *simulation = context;
    for (int i = 0; i < stride_of(simulation->placement.subdomain.setup) && !error->status; i++)
        txf_simulation_advance(simulation, error);
    return error->status == TXF_OK;
}

txf_benchmark_result txf_benchmark_case(const txf_benchmark *bench, txf_context *context, txf_error *error) {
    txf_setup setup = *bench->subdomain->setup;
    // A plume costs nothing until its first release.
    txf_emitter *emitters = txf_allocate((size_t)setup.emitter_count, sizeof *emitters, error);
    for (int i = 0; emitters && i < setup.emitter_count; i++) {
        emitters[i] = setup.emitters[i];
        emitters[i].start = 0;
    }
    setup.emitters = emitters;
    setup.ramp_steps = txf_min(setup.ramp_steps, TXF_SECTION_STEPS);
    setup.mean_from = setup.spin_up_steps = 0;

    txf_benchmark_result result = {0};
    txf_simulation simulation = {0};
    if (txf_simulation_plan_setup(&simulation, context, &setup, error) &&
        txf_simulation_start(&simulation, error))
        result = txf_benchmark_flow(bench, (txf_job){.step = step, .context = &simulation},
                                    simulation.solver->flow, stride_of(&setup), error);
    if (!error->status) txf_solver_check(simulation.solver, error);
    txf_simulation_end(&simulation, error);
    free(emitters);
    return result;
}
