#include "tools/bench/program_benchmark.h"

void txf_program_resize(txf_program *program, int side) {
    for (int axis = 0; axis < 3; axis++)
        if (program->cells[axis] > 1) program->cells[axis] = side;
}

size_t txf_program_section_size(const txf_program *program) {
    size_t channels = 0;
    for (int i = 0; i < program->field_count; i++) channels += (size_t)program->fields[i].channels;
    return channels * (size_t)program->cells[0] * (size_t)program->cells[1];
}

typedef struct stepper {
    const txf_program *program;
    txf_lattice *lattice;
    int64_t steps;
} stepper;

static bool step(void *context, txf_error *error) {
    stepper *s = context;
    return txf_program_step(s->program, s->lattice, s->steps++, error);
}

static void take_section(stepper *s, float *section, txf_error *error) {
    while (s->steps < TXF_SECTION_STEPS && step(s, error)) continue;
    int z = s->program->cells[2] / 2;
    txf_box slice = txf_box_slab(s->lattice->box, 2, z, z + 1);
    for (int i = 0; i < s->program->field_count && !error->status; i++) {
        txf_field_read(s->lattice->fields[i].now, slice, section, error);
        section += txf_box_cells(slice) * (size_t)s->program->fields[i].channels;
    }
}

// The minimum memory traffic of a cell update: each kernel reads its inputs once, and writes its output.
static double bytes_of(const txf_program *program, const txf_lattice *lattice) {
    int channels = 0;
    for (const txf_user_kernel *k = lattice->kernels; k < lattice->kernels + program->kernel_count; k++) {
        channels += txf_user_field_layout(k->writes)->channels;
        for (int i = 0; i < TXF_MAX_INPUTS && k->reads[i]; i++)
            channels += txf_user_field_layout(k->reads[i])->channels;
    }
    return (double)channels * sizeof(float);
}

txf_benchmark_result txf_benchmark_program(const txf_program *program, txf_lattice *lattice, bool warm,
                                           float *section, txf_error *error) {
    txf_benchmark_result result = {0};
    if (!txf_program_build(program, lattice, error) || !txf_program_start(program, lattice, error))
        return result;
    txf_user_field *first = lattice->kernels[0].writes;
    if (!first->spare)
        txf_lattice_declare(lattice, &first->spare,
                            (txf_declaration){first->name, .layout = *txf_user_field_layout(first)}, error);
    stepper s = {program, lattice, 0};
    if (section) take_section(&s, section, error);
    if (!lattice->ranks->agree(lattice->ranks, error)) return result;

    txf_job job = {step, &s, lattice->registry.device, lattice->ranks, .warm = warm};
    double cells = (double)txf_box_cells(lattice->box);
    result.timing = txf_job_time(&job, error);
    result.steps = s.steps;
    result.flow = txf_rate_of(result.timing, cells, bytes_of(program, lattice));
    if (txf_program_check(lattice, s.steps, NULL, error))
        result.copy = txf_copy_rate(job, &(txf_copy){first->now, first->spare, true}, cells, error);
    result.share = result.flow.gigabytes / result.copy.gigabytes;
    return result;
}
