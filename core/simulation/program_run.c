#include "core/simulation/program_run.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/escape.h"
#include "core/base/hash.h"
#include "core/io/fields.h"
#include "core/plot/field_pictures.h"
#include "core/simulation/show.h"

// On cpu, a kernel that divides an int by zero raises SIGFPE here, or SIGILL if the compiler foresaw it.
static void explain_trap(int number) {
    static const char MESSAGE[] =
        "texelflow: the processor stopped a kernel, as it does when an int is divided by zero\n";
    _exit(write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1) > 0 ? TXF_DIVERGED : TXF_FAILED);
}

txf_lattice *txf_program_lattice(const txf_program *p, txf_context *context, const txf_run_options *options,
                                 txf_error *error) {
    const int *n = p->cells;
    int fields = p->field_count, kernels = p->kernel_count;
    int64_t shape[] = {n[0], n[1], n[2], p->steps, p->every, fields, kernels, options->steps, options->trace};
    signal(SIGFPE, explain_trap);
    signal(SIGILL, explain_trap);
    bool same = txf_ranks_check_same(context->world, txf_hash_bytes(shape, sizeof shape), "programs", error);
    return same ? txf_context_lattice(context, n, error) : NULL;
}

typedef struct program_run {
    txf_run run;
    const txf_program *program;
    txf_lattice *lattice;
    uint64_t hash;
    txf_totals totals[TXF_MAX_FIELDS][TXF_MAX_CHANNELS];
} program_run;

// ---- The loop's hooks

static bool step(void *self, txf_error *error) {
    enum { CHECK_EVERY = 1000 };
    const program_run *r = self;
    return txf_program_step(r->program, r->lattice, r->run.step - 1, error) &&
           (r->run.step % CHECK_EVERY || txf_program_check(r->lattice, r->run.step, NULL, error));
}

static bool wait_for_device(void *self, txf_error *error) {
    return txf_device_finish(((program_run *)self)->run.device, error);
}

static bool write_fields(void *self, txf_path path, txf_error *error) {
    program_run *r = self;
    return txf_program_check(r->lattice, r->run.step, r->totals, error) &&
           txf_registry_fields_write(&r->lattice->registry, r->run.ranks, path, error);
}

// ---- Before and after the loop

static json_t *totals_of(const program_run *r) {
    json_t *fields = json_object();
    for (int i = 0; i < r->program->field_count; i++) {
        json_t *channels = json_array();
        for (const txf_totals *t = r->totals[i]; t < r->totals[i] + r->program->fields[i].channels; t++)
            json_array_append_new(
                channels, json_pack("{sf sf sf}", "sum", t->sum, "least", t->least, "greatest", t->greatest));
        json_object_set_new(fields, r->lattice->fields[i].name, channels);
    }
    return fields;
}

// The results are in it only if `ended` and there is no error.
static json_t *summary_of(const program_run *r, bool ended, const txf_error *error) {
    const txf_run *run = &r->run;
    json_t *root = txf_lattice_describe(r->lattice);
    json_object_update_new(root, json_pack("{ss so sI}", "status",
                                           ended ? txf_run_status(run, r->program->steps, error) : "running",
                                           "command", txf_text_to_json(run->options->command), "steps",
                                           (json_int_t)run->step));
    if (error->status) json_object_set_new(root, "error", txf_text_to_json(error->message));
    double mlups = run->step ? run->cells * (double)run->step / run->seconds / 1e6 : 0;
    if (ended && !error->status)
        json_object_update_new(root, json_pack("{sf so so}", "mlups", mlups, "state_hash",
                                               json_sprintf("%016" PRIx64, r->hash), "fields", totals_of(r)));
    return root;
}

static json_t *output_names(const txf_program *program) {
    json_t *names = json_pack("[s]", "final.vtkhdf");
    for (const txf_program_field *f = program->fields; f < program->fields + program->field_count; f++)
        if (f->is_output) json_array_append_new(names, json_sprintf("field_%s.png", f->node->key));
    return names;
}

static bool write_results(program_run *r, txf_error *error) {
    txf_lattice *lattice = r->lattice;
    const txf_run *run = &r->run;
    r->hash = txf_registry_hash(&lattice->registry, error);
    bool ok = run->ranks->reduce(run->ranks, TXF_INTEGER_SUM, &r->hash, 1, error) &&
              write_fields(r, txf_path_join(run->staging.text, "final.vtkhdf"), error) &&
              txf_field_pictures_write(&lattice->registry, run->ranks, run->step, run->staging.text, error);
    for (int i = 0; ok && run->options->trace && i < lattice->field_count; i++)
        ok = txf_user_field_refresh(lattice, &lattice->fields[i], error) &&
             txf_run_draw_textures(run, &lattice->fields[i].now, error);
    return ok;
}

static void show_results(const program_run *r) {
    for (int i = 0; i < r->program->field_count; i++)
        for (int channel = 0; channel < r->program->fields[i].channels; channel++) {
            const txf_totals *t = &r->totals[i][channel];
            printf("Field     %s[%d] is from %.6g to %.6g, and its sum is %.7g\n", r->lattice->fields[i].name,
                   channel, t->least, t->greatest, t->sum);
        }
    printf("%" PRId64 " steps took %.3g s. The results are in %s\n", r->run.step, r->run.seconds,
           r->run.options->out);
}

// Nothing in the folder changes until the kernels have compiled.
static bool begin(program_run *r, txf_error *error) {
    if (!txf_run_open(&r->run, &r->program->inputs, output_names(r->program), error)) return false;
    txf_lattice_show(r->lattice);
    return txf_program_build(r->program, r->lattice, error) &&
           txf_program_start(r->program, r->lattice, error) &&
           txf_program_check(r->lattice, 0, NULL, error) &&
           txf_run_begin(&r->run, 0, summary_of(r, false, error), error);
}

bool txf_program_run(const txf_program *program, txf_context *context, const txf_run_options *options,
                     txf_error *error) {
    program_run r = {.program = program, .lattice = txf_program_lattice(program, context, options, error)};
    if (!r.lattice) return false;
    const txf_communicator *ranks = r.lattice->ranks;
    r.run = (txf_run){options,
                      {&r, step, wait_for_device, .write_fields = write_fields},
                      ranks,
                      context->device,
                      (double)txf_box_cells(r.lattice->box),
                      .series_stride = program->every,
                      .control.last = options->steps >= 0 ? options->steps : program->steps};
    bool begun = begin(&r, error);
    if (begun && (!program->every || txf_run_write_series(&r.run, error)) && txf_run_loop(&r.run, error))
        write_results(&r, error);
    ranks->agree(ranks, error);
    if (begun && ranks->rank == 0 &&
        txf_run_folder_end(&r.run.folder, summary_of(&r, true, error), !error->status, error) &&
        !error->status)
        show_results(&r);
    txf_run_folder_close(&r.run.folder);
    txf_lattice_destroy(r.lattice);
    return error->status == TXF_OK;
}
