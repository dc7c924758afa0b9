#include "tools/bench/compare.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/device/self_test.h"
#include "core/solver/solver.h"
#include "tools/bench/case_benchmark.h"
#include "tools/bench/program_benchmark.h"
#include "tools/bench/resolution_series.h"
#include "tools/library/backends.h"

typedef struct contest {
    txf_resolution_series ladder;
    txf_comparison comparison;
    txf_context context; // of the back end that is being measured

    float *baselines[TXF_MAX_SIZES]; // the section of the baseline's first trial at each size
    txf_error failure;               // the first; the contest goes on without that entry
} contest;

// ---- Who takes part

// With a GPU in the lead, a back end that cannot reach that very GPU stays out.
static void enrol(txf_compared_backend *contender, const txf_device_list *census, int backend,
                  const txf_adapter *lead) {
    bool baseline = !txf_backends[backend + 1];
    const char *obstacle = census->absent[backend].message;
    for (const txf_adapter *adapter = census->adapters; adapter < census->adapters + census->count;
         adapter++) {
        if (adapter->backend != txf_backends[backend]) continue;
        if (baseline || (lead->is_gpu ? txf_same_processor(adapter, lead) : !adapter->is_gpu)) {
            contender->adapter = *adapter;
            return;
        }
        if (adapter->obstacle[0]) obstacle = adapter->obstacle;
    }
    if (obstacle[0])
        snprintf(contender->absence, sizeof contender->absence, "%s", obstacle);
    else
        snprintf(contender->absence, sizeof contender->absence, "it cannot use %s", lead->name);
}

// The lead is the device that a run with these options would take.
static bool enrol_all(txf_comparison *comparison, const txf_options *options, txf_adapter *lead,
                      txf_error *error) {
    txf_device *device = txf_device_choose(txf_backends, options->backend, options->device, 0, error);
    if (!device) return false;
    *lead = *txf_device_adapter(device);
    txf_device_close(device);
    txf_device_list census;
    txf_device_list_fill(&census, txf_backends);
    for (int i = 0; txf_backends[i]; i++) {
        txf_compared_backend *contender = &comparison->contenders[comparison->contender_count++];
        contender->backend = txf_backend_name(txf_backends[i]);
        if (strcmp(options->backend, "auto") == 0 || txf_backends[i] == lead->backend || !txf_backends[i + 1])
            enrol(contender, &census, i, lead);
        else
            snprintf(contender->absence, sizeof contender->absence, "--backend asks for %s",
                     options->backend);
    }
    return true;
}

// ---- The trials

// Over the velocities of the flow's samples, or over all of a program's values.
static double difference(const float *observed, const float *baseline, size_t count, bool of_flow) {
    double apart = 0, whole = 0;
    for (size_t i = 0; i < count; i++) {
        size_t channel = i % SAMPLE_CHANNELS;
        if (of_flow && (channel < OBSERVED_VELOCITY || channel >= OBSERVED_VELOCITY + 3)) continue;
        apart += pow((double)observed[i] - (double)baseline[i], 2);
        whole += pow(baseline[i], 2);
    }
    return apart == 0 ? 0 : sqrt(apart / whole); // also for a fluid at rest
}

static txf_benchmark_result time_program(txf_program *program, const txf_benchmark *trial, txf_entry *entry,
                                         txf_error *error) {
    txf_lattice *lattice =
        txf_lattice_make(trial->subdomain->device, &txf_single_rank, program->cells, error);
    if (!lattice) return (txf_benchmark_result){0};
    txf_benchmark_result outcome =
        txf_benchmark_program(program, lattice, trial->warm, trial->section, error);
    entry->memory = lattice->bytes / (double)txf_box_cells(lattice->box);
    txf_lattice_destroy(lattice);
    return outcome;
}

static bool measure(contest *c, const txf_subdomain *subdomain, int size, bool warm, txf_entry *entry,
                    txf_error *error) {
    txf_program *program = c->ladder.program;
    if (program) memcpy(program->cells, subdomain->setup->cells, sizeof program->cells);
    size_t count = program ? txf_program_section_size(program)
                           : txf_box_cells(txf_benchmark_section(subdomain)) * SAMPLE_CHANNELS;
    txf_benchmark trial = {.subdomain = subdomain,
                           .warm = warm,
                           .with_copy = true,
                           .section = txf_allocate(count, sizeof(float), error)};
    if (!trial.section) return false;
    double compiled = txf_device_compile_seconds(subdomain->device);
    txf_benchmark_result outcome = program ? time_program(program, &trial, entry, error)
                                   : c->comparison.subject == TXF_OF_CASE
                                       ? txf_benchmark_case(&trial, &c->context, error)
                                       : txf_benchmark_wave(&trial, error);
    bool on_baseline = txf_device_adapter(subdomain->device)->backend ==
                       c->comparison.contenders[c->comparison.contender_count - 1].adapter.backend;
    if (!error->status) {
        entry->flow = outcome.flow;
        entry->copy = outcome.copy;
        entry->share = outcome.share;
        if (program || !on_baseline)
            entry->compile = txf_device_compile_seconds(subdomain->device) - compiled;
        if (on_baseline && !c->baselines[size]) c->baselines[size] = trial.section;
        if (c->baselines[size])
            entry->difference = difference(trial.section, c->baselines[size], count, !program);
    }
    if (trial.section != c->baselines[size]) free(trial.section);
    if (!on_baseline && !error->status && subdomain->storage == TXF_POPULATIONS &&
        subdomain->precision == TXF_FLOAT32)
        entry->trip = txf_benchmark_transfer(subdomain, error);
    return error->status == TXF_OK;
}

// What a device cannot do is a note. What it does wrong is a failure too. Returns whether it ran.
static bool try_entry(contest *c, const txf_subdomain *subdomain, int size, bool warm, txf_entry *entry) {
    static const txf_rate UNKNOWN = {NAN, NAN, NAN, NAN, NAN};
    const int *n = subdomain->setup->cells;
    bool of_flow = !c->ladder.program;
    double bytes = of_flow ? txf_solver_bytes(subdomain) : (double)NAN;
    *entry = (txf_entry){.tried = true,
                         .flow = UNKNOWN,
                         .copy = UNKNOWN,
                         .share = NAN,
                         .trip = {NAN, NAN, NAN},
                         .compile = NAN,
                         .memory = bytes / (double)txf_box_cells(subdomain->block),
                         .difference = NAN};
    char name[96];
    snprintf(name, sizeof name, "%s, %s in %s, %d x %d x %d",
             txf_backend_name(txf_device_adapter(subdomain->device)->backend),
             txf_comparison_storage(&c->comparison, subdomain->storage),
             txf_precision_names[subdomain->precision], n[0], n[1], n[2]);

    txf_error error = {0};
    if (bytes > txf_device_usable_bytes(subdomain->device))
        txf_error_set(&error, TXF_NO_DEVICE, "it does not fit on the device");
    if (!error.status && (!of_flow || txf_subdomain_validate(subdomain, &error)) &&
        txf_self_test(subdomain->device, subdomain->precision, &error) &&
        !measure(c, subdomain, size, warm, entry, &error) && (of_flow || error.status != TXF_NO_DEVICE))
        txf_error_set(&c->failure, error.status, "%s: %s", name, error.message);
    snprintf(entry->note, sizeof entry->note, "%s", error.message);
    if (error.status)
        printf("%-52s%.*s\n", name, (int)strcspn(error.message, "\n"), error.message);
    else
        printf("%-52s%9.1f MLUPS, %5.1f%% of the copy\n", name, entry->flow.median, 100 * entry->share);
    return error.status == TXF_OK;
}

// Returns how many trials ran.
static int try_contender(contest *c, txf_compared_backend *contender) {
    txf_error error = {0};
    txf_device *device = contender->absence[0] ? NULL : txf_device_open(&contender->adapter, &error);
    if (error.status) snprintf(contender->absence, sizeof contender->absence, "%s", error.message);
    if (!device) {
        printf("No %s: %s\n", contender->backend, contender->absence);
        return 0;
    }
    printf("%s on %s, %s\n", contender->backend, contender->adapter.name, contender->adapter.driver);
    c->context = (txf_context){.world = &txf_single_rank, .device = device};
    int ran = 0, kinds = c->ladder.program ? 1 : 2;
    for (int storage = 0; storage < kinds; storage++)
        for (int precision = 0; precision < (txf_device_stores_halves(device) ? kinds : 1); precision++)
            for (int size = 0; size < c->ladder.count; size++) {
                txf_subdomain subdomain = txf_subdomain_make(&c->ladder.setups[size], &txf_single_rank,
                                                             device, (txf_storage)storage);
                subdomain.precision = (txf_format)precision;
                c->context.options =
                    (txf_compute_options){.storage = storage, .precision = precision, .blocks = {-1}};
                ran += try_entry(c, &subdomain, size, ran > 0, &contender->entries[storage][precision][size]);
            }
    txf_context_stop(&c->context);
    return ran;
}

// ---- All of it

static bool protect_inputs(const txf_resolution_series *ladder, const char *path, txf_error *error) {
    return !ladder->models[0] ||
           txf_inputs_protect(&ladder->models[0]->c->inputs, path, "folder with --out", error);
}

static bool hold(contest *c, const txf_options *options, txf_error *error) {
    const char *folder = options->out ? options->out : "compare";
    txf_path csv = txf_path_join(folder, "compare.csv"), page = txf_path_join(folder, "compare.html");
    txf_comparison *comparison = &c->comparison;
    txf_adapter lead;
    if (!txf_may_write(csv.text, options, error) || !txf_may_write(page.text, options, error) ||
        (comparison->subject == TXF_OF_CASE && !txf_resolution_series_of_case(&c->ladder, options, error)) ||
        (comparison->subject == TXF_OF_PROGRAM &&
         !txf_resolution_series_of_program(&c->ladder, options, error)) ||
        !protect_inputs(&c->ladder, csv.text, error) || !enrol_all(comparison, options, &lead, error) ||
        !txf_folder_create(folder, error))
        return false;
    if (!options->argument)
        txf_resolution_series_of_cubes(&c->ladder, txf_options_size(options, lead.is_gpu));
    comparison->size_count = c->ladder.count;
    for (int size = 0; size < c->ladder.count; size++)
        memcpy(comparison->cells[size], c->ladder.setups[size].cells, sizeof comparison->cells[size]);

    int ran = 0;
    for (int i = comparison->contender_count - 1; i >= 0; i--)
        ran += try_contender(c, &comparison->contenders[i]);
    if (!ran) txf_error_set(&c->failure, TXF_NO_DEVICE, "nothing could be run; try a smaller lattice");
    if (!txf_comparison_write_csv(comparison, csv.text, error) ||
        !txf_comparison_write_page(comparison, page.text, error))
        return false;
    printf("The results are in %s and %s\n", page.text, csv.text);
    return !c->failure.status || txf_fail(error, c->failure.status, "%s", c->failure.message);
}

bool txf_compare(txf_subject subject, const txf_options *options, const char *command, txf_error *error) {
    contest *c = txf_allocate(1, sizeof *c, error);
    if (!c) return false;
    c->comparison.command = command;
    c->comparison.subject = subject;
    bool ok = hold(c, options, error);
    for (int size = 0; size < TXF_MAX_SIZES; size++) free(c->baselines[size]);
    txf_resolution_series_clear(&c->ladder);
    free(c);
    return ok;
}
