// Runs a user's own kernels.
#include <inttypes.h>

#include "core/output/folder.h"
#include "core/output/program_files.h"
#include "core/output/text.h"
#include "core/output/vtk.h"
#include "tools/insight.h"
#include "tools/library/context.h"
#include "tools/progress.h"
#include "tools/stand.h"

typedef struct job {
    const txf_options *options;
    const txf_program *program;
    txf_lattice *lattice;
    const char *out, *command;
    txf_path staging;      // where the ranks write
    txf_run_folder folder; // only on rank 0
    int64_t steps;
    double seconds;
    uint64_t hash;
    txf_totals totals[TXF_MAX_VARIABLES][TXF_MAX_CHANNELS];
} job;

static json_t *totals_of(const job *j) {
    json_t *fields = json_object();
    for (int i = 0; i < j->program->field_count; i++) {
        json_t *channels = json_array();
        for (const txf_totals *t = j->totals[i]; t < j->totals[i] + j->program->fields[i].channels; t++)
            json_array_append_new(
                channels, json_pack("{sf sf sf}", "sum", t->sum, "least", t->least, "greatest", t->greatest));
        json_object_set_new(fields, j->lattice->variables[i].name, channels);
    }
    return fields;
}

// The results are in it only if `ended` and there is no error.
static json_t *summary_of(const job *j, bool ended, const txf_error *error) {
    const char *status = !ended                          ? "running"
                         : error->status == TXF_DIVERGED ? "diverged"
                         : error->status                 ? "failed"
                         : j->steps < j->program->steps  ? "stopped"
                                                         : "done";
    json_t *root = txf_lattice_describe(j->lattice);
    json_object_update_new(root, json_pack("{ss so sI}", "status", status, "command",
                                           txf_text_to_json(j->command), "steps", (json_int_t)j->steps));
    if (error->status) json_object_set_new(root, "error", txf_text_to_json(error->message));
    double mlups =
        j->steps ? (double)txf_box_cells(j->lattice->box) * (double)j->steps / j->seconds / 1e6 : 0;
    if (ended && !error->status)
        json_object_update_new(root, json_pack("{sf so so}", "mlups", mlups, "state_hash",
                                               json_sprintf("%016" PRIx64, j->hash), "fields", totals_of(j)));
    return root;
}

static bool write_moment(job *j, txf_error *error) {
    if (!j->program->every || j->steps % j->program->every) return true;
    const txf_communicator *ranks = j->lattice->ranks;
    if (ranks->rank == 0) txf_folder_create(txf_vtk_series(j->staging.text).text, error);
    if (txf_program_examine(j->lattice, j->steps, NULL, error) &&
        txf_program_write_fields(j->program, j->lattice, txf_vtk_moment(j->staging.text, j->steps), error) &&
        ranks->rank == 0)
        txf_run_folder_publish_series(&j->folder, 0, 1, error);
    return ranks->agree(ranks, error);
}

static bool step_to_end(job *j, txf_error *error) {
    enum { EXAMINE_EVERY = 1000 };
    txf_device *device = j->lattice->device;
    int64_t last = j->options->steps >= 0 ? j->options->steps : j->program->steps;
    bool ok = write_moment(j, error);
    txf_progress progress = txf_progress_begin(0, last, (double)txf_box_cells(j->lattice->box), 0);
    if (last) txf_trace_step(j->options, device, 0);
    while (ok && j->steps < last) {
        ok = txf_program_step(j->program, j->lattice, j->steps++, error);
        txf_trace_step(j->options, device, j->steps);
        ok = ok && write_moment(j, error) &&
             (j->steps % EXAMINE_EVERY || txf_program_examine(j->lattice, j->steps, NULL, error));
        txf_progress_update(&progress, j->steps);
    }
    ok = ok && txf_device_finish(device, error);
    j->seconds = txf_progress_end(&progress, j->steps);
    return ok;
}

static bool write_results(job *j, txf_error *error) {
    txf_lattice *lattice = j->lattice;
    bool ok =
        txf_program_examine(lattice, j->steps, j->totals, error) &&
        txf_lattice_hash(lattice, &j->hash, error) &&
        txf_program_write_pictures(j->program, lattice, j->steps, j->staging.text, error) &&
        txf_program_write_fields(j->program, lattice, txf_path_join(j->staging.text, "final.vtkhdf"), error);
    for (txf_variable *v = lattice->variables;
         ok && j->options->trace && v < lattice->variables + lattice->variable_count; v++)
        ok = txf_variable_refresh(lattice, v, error) &&
             txf_trace_textures(j->options, lattice->ranks, v->now, j->staging.text, error);
    return ok;
}

static void show_results(const job *j) {
    for (int i = 0; i < j->program->field_count; i++)
        for (int channel = 0; channel < j->program->fields[i].channels; channel++) {
            const txf_totals *t = &j->totals[i][channel];
            printf("Field     %s[%d] is from %.6g to %.6g, and its sum is %.7g\n",
                   j->lattice->variables[i].name, channel, t->least, t->greatest, t->sum);
        }
    printf("%" PRId64 " steps took %.3g s. The results are in %s\n", j->steps, j->seconds, j->out);
}

static bool open_folder(job *j, txf_error *error) {
    json_t *names = json_pack("[s]", "final.vtkhdf");
    for (const txf_program_field *field = j->program->fields;
         field < j->program->fields + j->program->field_count; field++)
        if (field->is_output) json_array_append_new(names, json_sprintf("field_%s.png", field->node->key));
    return txf_run_folder_open(&j->folder, j->out, j->options->overwrite ? TXF_REPLACE_RUN : TXF_KEEP_RUN,
                               &j->program->inputs, names, error);
}

// Nothing in the folder changes until the kernels have compiled.
static bool run(job *j, txf_error *error) {
    const txf_communicator *ranks = j->lattice->ranks;
    if (ranks->rank == 0) open_folder(j, error);
    if (!ranks->agree(ranks, error)) return false;
    txf_lattice_show(j->lattice);
    if (!txf_program_build(j->program, j->lattice, error) ||
        !txf_program_start(j->program, j->lattice, error) || !txf_program_examine(j->lattice, 0, NULL, error))
        return false;
    if (ranks->rank == 0) txf_run_folder_begin(&j->folder, summary_of(j, false, error), -1, error);
    if (!ranks->agree(ranks, error)) return false;
    if (step_to_end(j, error)) write_results(j, error);
    ranks->agree(ranks, error);
    if (ranks->rank == 0 &&
        txf_run_folder_end(&j->folder, summary_of(j, true, error), !error->status, error) && !error->status)
        show_results(j);
    return error->status == TXF_OK;
}

static bool rehearse(const void *subject, txf_device *device, txf_error *error) {
    const txf_program *program = subject;
    txf_lattice *lattice = txf_lattice_make(device, &txf_single_rank, program->cells, error);
    bool ok = lattice && txf_program_build(program, lattice, error);
    txf_lattice_destroy(lattice);
    return ok;
}

bool txf_kernel_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "PROGRAM",
        "Run your own kernels, as a YAML file lays out. 'texelflow example heat' prints one to start from.",
        TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_STEPS | TXF_BACKEND | TXF_DEVICE | TXF_DECOMPOSITION |
            TXF_INSIGHT};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_path named = txf_run_folder_for(options.argument);
    txf_program *program = txf_program_load(options.argument, options.settings, error);
    txf_context context = {.world = invocation->world};
    job j = {.options = &options,
             .program = program,
             .out = options.out ? options.out : named.text,
             .command = invocation->line};
    j.staging = txf_staging_path(j.out);
    if (program && options.show_source)
        txf_show_source(&options, rehearse, program, error);
    else if (program)
        j.lattice = txf_program_settle(program, &context, &options, error);
    if (j.lattice && !run(&j, error)) txf_lattice_sound(j.lattice, error);
    txf_run_folder_close(&j.folder);
    txf_lattice_destroy(j.lattice);
    txf_device_close(context.device);
    txf_program_destroy(program);
    return error->status == TXF_OK;
}
