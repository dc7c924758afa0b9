#include "tools/bench/program_benchmark.h"

#include "core/base/host.h"
#include "core/program/build.h"
#include "core/program/interpret.h"

void txf_program_resize(txf_program *program, int side) {
    for (int axis = 0; axis < 3; axis++)
        if (program->cells[axis] > 1) program->cells[axis] = side;
}

// ---- Steps

static bool step(void *program, txf_error *error) { return txf_program_advance_unchecked(program, error); }

static bool make_room(void *context, int steps, txf_error *error) {
    txf_program *program = context;
    return program->step + steps <= program->steps ||
           (txf_program_check(program, error) && txf_program_reset(program, error));
}

static double values_in(const txf_user_field *field) {
    return (double)txf_box_cells(field->domain.box) * txf_user_field_layout(field)->channels;
}

txf_benchmark_result txf_benchmark_program(txf_program *program, bool warm, txf_profile *profile,
                                           txf_error *error) {
    txf_benchmark_result result = {0};
    txf_lattice *lattice = program->lattice;
    txf_user_field *largest = lattice->fields;
    for (int i = 1; i < lattice->field_count; i++)
        if (values_in(&lattice->fields[i]) > values_in(largest)) largest = &lattice->fields[i];
    txf_user_field_add_spare(lattice, largest, error);
    if (!txf_program_start(program, error)) return result;

    txf_job job = {step,
                   program,
                   lattice->registry.device,
                   lattice->ranks,
                   .warm = warm,
                   .max_steps = txf_max(program->steps, 1),
                   .prepare = make_room,
                   .profile = profile};
    double cells = (double)txf_box_cells(lattice->box);
    result.timing = txf_job_time(&job, error);
    result.steps = program->step;
    result.flow = txf_rate_of(result.timing, cells, program->traffic / (double)program->step / cells);
    if (!error->status && txf_program_check(program, error))
        result.copy = txf_copy_rate(job, &(txf_copy){largest->now, largest->spare, true},
                                    (double)txf_box_cells(largest->domain.box), error);
    result.share = result.flow.gigabytes / result.copy.gigabytes;
    return result;
}

// ---- The round trip

static bool is_result(const txf_program_field *field) {
    for (txf_output_kind kind = 0; kind < TXF_OUTPUT_KINDS; kind++)
        if (field->outputs[kind]) return true;
    return false;
}

static void add_part(txf_snapshot *snapshot, const txf_user_field *field, txf_error *error) {
    txf_snapshot_add(snapshot, field->name, field->domain.box, txf_user_field_layout(field)->channels, error);
}

// Returns the seconds that it took.
static double move(txf_lattice *lattice, const txf_snapshot *snapshot, bool up, txf_error *error) {
    txf_device_finish(lattice->registry.device, error);
    double began = txf_host_seconds();
    for (const txf_snapshot_part *part = snapshot->first; part; part = part->next) {
        size_t count = txf_box_cells(part->box) * (size_t)part->channels;
        if (up)
            txf_lattice_write(lattice, part->name, part->values, count, error);
        else
            txf_lattice_read(lattice, part->name, part->values, count, error);
    }
    txf_device_finish(lattice->registry.device, error);
    return txf_host_seconds() - began;
}

static txf_round_trip take_trip(txf_program *program, const txf_snapshot *data, const txf_snapshot *results,
                                txf_error *error) {
    txf_round_trip trip = {.steps = txf_min(program->steps, TXF_SNAPSHOT_STEPS)};
    if (!txf_program_reset(program, error) || !txf_device_finish(program->lattice->registry.device, error))
        return trip;
    double began = txf_host_seconds();
    trip.upload = move(program->lattice, data, true, error);
    while (program->step < trip.steps && step(program, error)) continue;
    trip.readback = move(program->lattice, results, false, error);
    trip.total = txf_host_seconds() - began;
    return trip;
}

txf_round_trip txf_program_round_trip(txf_program *program, txf_snapshot *results, txf_error *error) {
    txf_lattice *lattice = program->lattice;
    txf_snapshot data = {0};
    bool has_results = false;
    for (int i = 0; i < program->field_count; i++) has_results |= is_result(&program->fields[i]);
    for (int i = 0; i < program->field_count; i++) {
        const txf_program_field *f = &program->fields[i];
        if (f->file || f->initial[0]) add_part(&data, &lattice->fields[i], error);
        if (is_result(f) || !has_results) add_part(results, &lattice->fields[i], error);
    }
    if (!error->status && txf_program_reset(program, error)) move(lattice, &data, false, error);
    txf_round_trip trips[3] = {0};
    for (int i = 0; i < 3 && !error->status; i++) trips[i] = take_trip(program, &data, results, error);
    txf_pool_free(&data.pool);
    int middle = 0;
    while (middle < 2 && (trips[middle].total < trips[(middle + 1) % 3].total) ==
                             (trips[middle].total < trips[(middle + 2) % 3].total))
        middle++;
    return trips[middle];
}
